// The data behind the rows, the links, the template and the prompts. Only the best-known moons are named.
export const PLANETS = [
  { name: 'Mercury', diameterKm: 4879, yearDays: 88, rings: false, moons: [] },
  { name: 'Venus', diameterKm: 12104, yearDays: 225, rings: false, moons: [] },
  { name: 'Earth', diameterKm: 12756, yearDays: 365, rings: false, moons: ['Moon'] },
  { name: 'Mars', diameterKm: 6792, yearDays: 687, rings: false, moons: ['Phobos', 'Deimos'] },
  { name: 'Jupiter', diameterKm: 142984, yearDays: 4333, rings: true, moons: ['Io', 'Europa', 'Ganymede', 'Callisto'] },
  { name: 'Saturn', diameterKm: 120536, yearDays: 10759, rings: true, moons: ['Titan', 'Enceladus', 'Rhea'] },
  { name: 'Uranus', diameterKm: 51118, yearDays: 30687, rings: true, moons: ['Titania', 'Oberon', 'Miranda'] },
  { name: 'Neptune', diameterKm: 49528, yearDays: 60190, rings: true, moons: ['Triton', 'Nereid'] },
];

export const PLANET_NAMES = PLANETS.map(({ name }) => name);

export function findPlanet(name = ''): (typeof PLANETS)[number] | undefined {
  return PLANETS.find((planet) => planet.name.toLowerCase() === name.toLowerCase());
}

export function startingWith(typed: string, names: string[]): string[] {
  return names.filter((name) => name.toLowerCase().startsWith(typed.toLowerCase()));
}
