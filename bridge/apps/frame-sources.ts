/** What the page's CSP lets it put in a frame, for a page that was asked for under this Host header. */
export const frameSources = (_host: string): string => "'self'";
