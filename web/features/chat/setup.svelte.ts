import type { ChatSetup } from '../../../shared/wire/chat.ts';

class Setup {
  /** What the bridge last said of the model. */
  now = $state.raw<ChatSetup>({ choices: [], maxSteps: 0 });
  /** How many of the model's calls wait for the person, who may be looking at another view. */
  waiting = $state(0);
}

export const setup = new Setup();
