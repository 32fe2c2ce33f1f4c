/** What the page's CSP lets it put in a frame: any port of the host that it was asked for, which the gate has checked. */
export function frameSources(host: string): string {
  // CSP has no way to name an IPv6 address.
  return host.startsWith('[') ? 'http: https:' : `${host.replace(/:\d+$/, '')}:*`;
}
