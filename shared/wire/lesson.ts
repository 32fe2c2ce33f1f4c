export type LessonRequests = object;
export type LessonEvents = object;
