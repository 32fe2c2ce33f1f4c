// What a learner has done. The bridge applies each action to the stored copy; the page applies those not yet
// acknowledged on top of that, so that it need not wait.

import { isQuestion, tasksOf, type QuestionTask, type Step, type Task } from './lesson.ts';

export type Action =
  | { type: 'visit' | 'read' | 'reveal'; step: string }
  | { type: 'pass'; step: string; task: string }
  | { type: 'miss'; step: string; error: string }
  | { type: 'answer'; step: string; task: string; choices: string[] }
  | { type: 'hint'; step: string; count: number }
  | { type: 'hand'; up: boolean }
  | { type: 'restart' };

export interface StepProgress {
  doneAt?: number;
  /** The ids of tasks. */
  passed?: string[];
  misses?: number;
  hints?: number;
  revealed?: boolean;
  /** By task. Choices are kept as their text, so that they can be put in another order. */
  answers?: Record<string, { first: string[]; last: string[] }>;
}

/** Times are epoch ms. It is replaced whole on each change. */
export interface Progress {
  at?: { step: string; since: number };
  /** When they raised it. */
  hand?: number;
  /** Their latest failure on the step that they are at. */
  error?: string;
  steps: Record<string, StepProgress>;
}

export const NO_PROGRESS: Progress = { steps: {} };

export const isDone = ({ steps }: Progress, { id }: Step): boolean => steps[id]?.doneAt !== undefined;

export const hasPassed = ({ steps }: Progress, step: Step, task: Task): boolean =>
  steps[step.id]?.passed?.includes(task.id) ?? false;

export const sameChoices = (a: string[], b: string[]): boolean =>
  a.length === b.length && a.every((choice) => b.includes(choice));

const withPassed = (record: StepProgress, { id }: Task): StepProgress => ({
  ...record,
  passed: [...new Set(record.passed).add(id)],
});

const withMiss = (record: StepProgress): StepProgress => ({ ...record, misses: (record.misses ?? 0) + 1 });

function withAnswer(record: StepProgress, task: QuestionTask, chosen: string[]): StepProgress {
  const last = task.choices.filter((choice) => chosen.includes(choice));
  const earlier = record.answers?.[task.id];
  const settled = task.kind === 'question' && record.passed?.includes(task.id);
  if (settled || !last.length || (last.length > 1 && !task.several)) return record;
  const answered = { ...record, answers: { ...record.answers, [task.id]: { first: earlier?.first ?? last, last } } };
  if (task.kind === 'poll') return withPassed(answered, task);
  // A learner's page has no key, and waits for the bridge.
  if (!task.key) return record;
  if (sameChoices(last, task.key.right)) return withPassed(answered, task);
  // A report whose acknowledgement was lost is sent again.
  return earlier && sameChoices(earlier.last, last) ? record : withMiss(answered);
}

function applyToStep(record: StepProgress, action: Action, step: Step): StepProgress {
  const task = 'task' in action ? tasksOf(step).find(({ id }) => id === action.task) : undefined;
  switch (action.type) {
    case 'pass':
      return task && !isQuestion(task) ? withPassed(record, task) : record;
    case 'answer':
      return task && isQuestion(task) ? withAnswer(record, task, action.choices) : record;
    case 'miss':
      return record.doneAt === undefined ? withMiss(record) : record;
    case 'hint':
      return { ...record, hints: Math.max(record.hints ?? 0, Math.min(action.count, step.hints.length)) };
    case 'reveal':
      return { ...record, revealed: true };
    default:
      return record;
  }
}

export function applyAction(progress: Progress, action: Action, steps: Map<string, Step>, now: number): Progress {
  if (action.type === 'restart') return NO_PROGRESS;
  if (action.type === 'hand') return { ...progress, hand: action.up ? (progress.hand ?? now) : undefined };
  const step = steps.get(action.step);
  if (!step) return progress;

  let record = applyToStep(progress.steps[step.id] ?? {}, action, step);
  // Any action can finish a step, since an edit may have taken away the task that was left.
  const tasks = tasksOf(step);
  const finished = tasks.length ? tasks.every(({ id }) => record.passed?.includes(id)) : action.type === 'read';
  if (finished) record = { ...record, doneAt: record.doneAt ?? now };

  const moves = action.type === 'visit' && progress.at?.step !== step.id;
  const here = progress.at?.step === step.id;
  const failed = here && action.type === 'miss' && record.doneAt === undefined ? action.error : undefined;
  const mended = moves || (here && (finished || action.type === 'pass'));
  return {
    ...progress,
    at: moves ? { step: step.id, since: now } : progress.at,
    error: failed ?? (mended ? undefined : progress.error),
    steps: { ...progress.steps, [step.id]: record },
  };
}
