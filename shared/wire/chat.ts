export type ChatRequests = object;
export type ChatEvents = object;
