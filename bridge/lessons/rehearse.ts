// Runs one task's solution as a learner would, with no page.

import { newCallId, type Call, type CallRequest } from '../../shared/calls/call.ts';
import { messageOf } from '../../shared/errors.ts';
import type { Host } from '../../shared/host/host.ts';
import { asObject, parseJson } from '../../shared/json/json.ts';
import { clipped, outcomeText, shortfall } from '../../shared/lessons/judge.ts';
import { OWN_SERVER, type CallTask, type RpcTask } from '../../shared/lessons/lesson.ts';
import { requestOf } from '../../shared/lessons/requests.ts';
import { createPolicy, ruleName } from '../../shared/permissions/policy.ts';
import type { ServerRegistry } from '../config/registry.ts';
import { intentOf } from '../room/methods.ts';
import { Refusal } from '../room/refusal.ts';

export interface Finding {
  /** `held`: it passes, and each guest's call will wait for the instructor. */
  outcome: 'ok' | 'held' | 'needs-browser' | 'denied' | 'failed';
  detail?: string;
}

/** About as soon as a person can press Cancel. */
const CANCEL_AFTER_MS = 300;

/** What would stand in a guest's way. */
function policyFinding(registry: ServerRegistry, { server, method, params }: CallRequest): Finding | undefined {
  const intent = intentOf(server, method, asObject(parseJson(params)));
  if (intent instanceof Refusal) return { outcome: 'denied', detail: intent.message };
  const policy = createPolicy(registry.permissions.guests, registry.names());
  const otherwise = registry.get(server)?.origin === 'example' ? 'allow' : 'ask';
  const [denied, asked] = ['deny', 'ask'].map((verdict) =>
    intent.subjects.find((subject) => policy(subject, otherwise) === verdict),
  );
  if (denied) return { outcome: 'denied', detail: `The guests' policy denies ${ruleName(denied)}.` };
  const advice = asked && `To spare that, add "${ruleName(asked)}" to permissions.guests.allow.`;
  return asked && { outcome: 'held', detail: `Each guest's call will wait for your consent. ${advice}` };
}

async function perform(host: Host, task: CallTask | RpcTask, request: CallRequest): Promise<Call> {
  const id = newCallId();
  const replies = [...task.replies];
  const answered = new Set<string>();
  await host.ready(task.server);
  const stop = host.listen((event) => {
    if (event.type !== 'call' || event.call.id !== id) return;
    for (const question of event.call.questions.filter((each) => !answered.has(each.id))) {
      answered.add(question.id);
      const result = replies.shift();
      const refusal = `The server asks a question (${question.method}). Put the answer in the block's "replies".`;
      queueMicrotask(() => host.answer(task.server, id, question.id, result ? { result } : { refusal }));
    }
  });
  const cancels = task.expect.error === 'cancelled';
  const timer = cancels ? setTimeout(() => host.cancel(task.server, id), CANCEL_AFTER_MS) : undefined;
  try {
    return await host.call({ ...request, id });
  } finally {
    stop();
    clearTimeout(timer);
  }
}

export async function rehearse(host: Host, registry: ServerRegistry, task: CallTask | RpcTask): Promise<Finding> {
  // A lesson is data, so its code never runs on this machine.
  if (task.server === OWN_SERVER) return { outcome: 'needs-browser', detail: "It calls the learner's own server." };
  try {
    const request = requestOf(task, task.solution ?? task.start);
    const obstacle = policyFinding(registry, request);
    if (task.expect.error === 'refused') {
      const detail = "It expects a refusal, but the guests' policy lets the call through.";
      return obstacle?.outcome === 'denied' ? { outcome: 'ok' } : (obstacle ?? { outcome: 'failed', detail });
    }
    if (obstacle?.outcome === 'denied') return obstacle;
    const call = await perform(host, task, request);
    const fault = shortfall(task, call);
    if (fault === undefined) return obstacle ?? { outcome: 'ok' };
    return { outcome: 'failed', detail: call.failure ? fault : `${fault} It was: ${clipped(outcomeText(call))}` };
  } catch (error) {
    return { outcome: 'failed', detail: messageOf(error) };
  }
}
