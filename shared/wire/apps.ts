export type AppsRequests = object;
export type AppsEvents = object;
