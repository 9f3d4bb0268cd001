import type { ApiState, ApiSwitch } from '../../src-shared/calls/admin';
import { messageOf } from '../../src-shared/errors';

export interface Listener {
  address: string;
  close(): void;
}

/** The desktop app's REST API, which its user turns on and off. */
export class SwitchedApi {
  #listener: Listener | undefined;
  #state: ApiState;
  #turn: Promise<ApiState> | undefined;

  constructor(
    settings: ApiSwitch,
    private readonly listen: (settings: ApiSwitch) => Promise<Listener>,
  ) {
    this.#state = { ...settings, address: null, problem: null };
  }

  get state(): ApiState {
    return this.#state;
  }

  /** It does not reject: a port that cannot be had is the state's `problem`. */
  set(settings: ApiSwitch): Promise<ApiState> {
    return (this.#turn = Promise.resolve(this.#turn).then(async () => {
      this.close();
      let problem = null;
      try {
        if (settings.isOn) this.#listener = await this.listen(settings);
      } catch (error) {
        problem = messageOf(error);
      }
      return (this.#state = { ...settings, address: this.#listener?.address ?? null, problem });
    }));
  }

  close(): void {
    this.#listener?.close();
    this.#listener = undefined;
  }
}
