// `gangway check --lesson PATH`.

import { join } from 'node:path';
import { printable } from '../../shared/content/printable.ts';
import { GangwayError } from '../../shared/errors.ts';
import { describeMistake, exercisesOf, OWN_SERVER, placesOf, type Course } from '../../shared/lessons/lesson.ts';
import { LIMITS } from '../../shared/limits.ts';
import { EXIT, exit } from '../cli/exit.ts';
import { lessonPath, loadServers, type SourceOptions } from '../cli/sources.ts';
import { terminalHost } from '../cli/terminal-host.ts';
import type { ServerRegistry } from '../config/registry.ts';
import { capacityFromMemory } from '../room/capacity.ts';
import { folderOf, readCourse } from './course-files.ts';
import { rehearse, type Finding } from './rehearse.ts';

export interface PreflightOptions extends SourceOptions {
  json?: boolean;
}

interface StepReport extends Finding {
  number: string;
  title: string;
  file: string;
  line: number;
}

/** From the best to the worst. A step is as good as its worst task. */
const LABELS: Record<Finding['outcome'], string> = {
  ok: 'ok',
  'needs-browser': 'needs a browser',
  held: 'held for guests',
  denied: 'DENIED to guests',
  failed: 'FAILED',
};
const rank = ({ outcome }: Finding): number => Object.keys(LABELS).indexOf(outcome);
const fails = ({ outcome }: Finding): boolean => outcome === 'failed' || outcome === 'denied';

/** A learner ends up with a process of each server that the course uses, unless it is remote or shared. */
function countSeats(course: Course, registry: ServerRegistry): { seats: number; processes: number; each: number } {
  const used = new Set(placesOf(course).flatMap(({ step }) => exercisesOf(step).map(({ server }) => server)));
  const each = [...used]
    .map((name) => (name === OWN_SERVER ? undefined : registry.get(name)?.config))
    .filter((config) => config?.command !== undefined && config.process !== 'shared').length;
  const processes = capacityFromMemory(0);
  return { seats: Math.min(LIMITS.guests, Math.floor(processes / each)), processes, each };
}

function summary(steps: StepReport[]): string {
  const failed = steps.filter(fails).map(({ number, title }) => `${number} "${title}"`);
  if (failed.length) return `Failed: step ${failed.join(', step ')}.`;
  const untried = steps.filter(({ outcome }) => outcome === 'needs-browser').length;
  return `${steps.length - untried} of ${steps.length} steps pass${untried ? `; the rest need a browser` : ''}.`;
}

export async function preflight(lesson: string, options: PreflightOptions): Promise<void> {
  const path = lessonPath(lesson);
  const { course, mistakes } = readCourse(path);
  if (mistakes.length) throw new GangwayError('config', mistakes.map(describeMistake).join('\n'));
  const servers = loadServers({ ...options, lesson });
  const room = countSeats(course, servers.registry);
  const host = terminalHost(servers);
  const print = (line: string): void => void (options.json || console.log(printable(line)));

  const steps: StepReport[] = [];
  for (const { lesson, step, number } of placesOf(course)) {
    if (step === lesson.steps[0]) print(lesson.title);
    const file = join(folderOf(path), lesson.file);
    let report: StepReport = { number, title: step.title, file, line: step.line, outcome: 'ok' };
    for (const task of exercisesOf(step)) {
      const finding = await rehearse(host, servers.registry, task);
      if (rank(finding) > rank(report)) report = { ...report, ...finding, line: task.line };
    }
    steps.push(report);
    print(`  ${LABELS[report.outcome].padEnd(17)} ${number} ${step.title}`);
    if (report.detail && report.outcome !== 'needs-browser') print(`    ${file}:${report.line}: ${report.detail}`);
  }

  print(`\n${summary(steps)}`);
  print(
    `This machine can hold about ${room.seats} seats: free memory allows ${room.processes} server processes, and a learner needs ${room.each}.`,
  );
  if (options.json) console.log(JSON.stringify({ steps, seats: room.seats }));
  await exit(steps.some(fails) ? EXIT.failed : EXIT.done);
}
