export type AuthorRequests = object;
export type AuthorEvents = object;
