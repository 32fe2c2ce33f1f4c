// Every view has a URL: `#/VIEW/PART/PART?drawer=TAB`. It is a fragment, so that it works under any path prefix.

function decode(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

class Route {
  hash = $state(location.hash);
  readonly #path = $derived(this.hash.startsWith('#/') ? (this.hash.slice(2).split('?')[0] ?? '') : '');
  readonly #steps = $derived(this.#path.split('/').map(decode));
  readonly view = $derived(this.#steps[0] || 'home');
  readonly parts = $derived(this.#steps.slice(1));
  /** The open tab of the drawer. */
  readonly drawer = $derived(new URLSearchParams(this.hash.split('?')[1]).get('drawer') ?? undefined);

  setDrawer(tab: string | undefined): void {
    history.replaceState(null, '', `#/${this.#path}${tab ? `?drawer=${tab}` : ''}`);
    this.hash = location.hash;
  }
}

export const route = new Route();

addEventListener('hashchange', () => (route.hash = location.hash));

/** The link to a view. The drawer stays as it is. */
export function href(view: string, ...parts: string[]): string {
  const path = view === 'home' ? '' : [view, ...parts].map((part) => encodeURIComponent(part.toWellFormed())).join('/');
  return `#/${path}${route.drawer ? `?drawer=${route.drawer}` : ''}`;
}

export function go(view: string, ...parts: string[]): void {
  location.hash = href(view, ...parts);
  route.hash = location.hash;
}
