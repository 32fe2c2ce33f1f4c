export type ConfigRequests = object;
export type ConfigEvents = object;
