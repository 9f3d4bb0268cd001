import type { ApiKey } from '../../src-shared/calls/api-key';
import type { Holder, Offer, RemoteCaller } from '../../src-shared/calls/call';
import { checked } from '../../src-shared/calls/checked';
import { CALLS, type CallName } from '../../src-shared/calls/contract';
import { valuesWithRole, type FieldRole } from '../../src-shared/calls/fields';
import type { Session } from '../../src-shared/crawl/session';
import { SilkmapError } from '../../src-shared/errors';
import type { Settings } from '../../src-shared/settings';
import type { Secrets } from '../../src-shared/settings/secrets';
import { plural } from '../../src-shared/text/format';
import type { Crawls } from './jobs/crawls';
import { refuseLocalSettings, refuseOtherServers, refusePrivateUrls } from './remote-rules';

type Input = Record<string, unknown>;

const forbidden = (message: string) => new SilkmapError('forbidden', message);

/** Refuses a key whose access is less than a call needs. */
export function requireAccess(holder: Holder, { needs }: Offer): void {
  if (holder === 'admin') return;
  if (needs === 'admin') throw forbidden('This needs the password; no key can do it.');
  if (needs === 'full' && holder.access !== 'full') throw forbidden('This key is read-only.');
}

const anyValue = () => true;

/** Whether a key may give a value in a field of each role. A new role does not compile until it has its rule here. */
const KEY_MAY_GIVE: Record<FieldRole, (value: unknown, key: ApiKey, sessions: Session[]) => boolean> = {
  session: (id, key, sessions) => sessions.some((session) => session.id === id && session.projectId === key.projectId),
  projectId: (id, key) => id === key.projectId,
  projectName: (name, key) => name === key.project,
  globalId: () => false,
  childId: anyValue,
  // The rest are restricted for every remote caller alike, in `Authorizer.run`.
  settings: anyValue,
  secrets: anyValue,
  profileSettings: anyValue,
  requestedUrl: anyValue,
  viewer: anyValue,
};

/** The engine passes every call of a remote caller through here. Whatever is not shown to be a key's own is refused. */
export class Authorizer {
  /** Calls that have been allowed to send requests, and have not yet answered. */
  #fetchingCalls = 0;

  constructor(private readonly crawls: Crawls) {}

  /** Gives `answer` the checked input, if the caller may make the call. */
  async run(
    name: CallName,
    given: unknown,
    remote: RemoteCaller,
    mayReachPrivate: boolean,
    answer: (input: object) => Promise<unknown>,
  ): Promise<unknown> {
    const { offer, input: schema, roleFields } = CALLS[name];
    const { holder, defaults, maxCrawls } = remote;
    requireAccess(holder, offer);
    // It is checked as the caller wrote it first, so that a message is about what they sent.
    checked(schema, given);
    const input: Input = checked(schema, withDefaults(name, given as Input, remote));
    const valuesOf = (...roles: FieldRole[]) => valuesWithRole(roleFields, input, ...roles);

    const sessions = await this.#readSessions(holder, valuesOf('session') as number[]);
    if (holder !== 'admin') requireOwnProject(holder, name, input, sessions);

    const givenSettings = valuesOf('settings', 'secrets', 'profileSettings') as Partial<Settings>[];
    const storedSettings = sessions.map(({ settings }) => settings);
    for (const settings of offer.fetches ? [...givenSettings, ...storedSettings] : givenSettings)
      refuseLocalSettings(settings, defaults, mayReachPrivate);
    for (const secrets of valuesOf('secrets') as Secrets[])
      for (const settings of storedSettings) refuseOtherServers(secrets, settings);
    if (!offer.fetches) return answer(input);

    if (!mayReachPrivate) {
      const urls = valuesOf('requestedUrl') as string[];
      await refusePrivateUrls(urls.length ? urls : sessions.map(({ startUrl }) => startUrl), defaults.resolve);
    }
    // A paused crawl that is being resumed has its place already.
    const otherCrawls = this.crawls.sessionIds.filter((id) => id !== input.sessionId);
    if (otherCrawls.length + this.#fetchingCalls >= maxCrawls)
      throw new SilkmapError(
        'conflict',
        `This server runs ${plural(maxCrawls, 'crawl')} at once; wait for one to end.`,
      );
    this.#fetchingCalls++;
    return answer(input).finally(() => this.#fetchingCalls--);
  }

  /** Another project's session gets the same error as a missing one, so that a key cannot learn that it exists. */
  async #readSessions(holder: Holder, sessionIds: number[]): Promise<Session[]> {
    const sessions = [];
    for (const sessionId of sessionIds) {
      const session = await this.crawls.getSession(sessionId);
      if (holder !== 'admin' && session.projectId !== holder.projectId)
        throw new SilkmapError('not-found', `There is no session ${sessionId}.`);
      sessions.push(session);
    }
    return sessions;
  }
}

/** Adds what a caller may leave out: a key's own project, and the operator's settings. */
function withDefaults(name: CallName, given: Input, { holder, defaults }: RemoteCaller): Input {
  const { roleFields } = CALLS[name];
  const namesSession = valuesWithRole(roleFields, given, 'session').length > 0;
  const input = { ...given };
  for (const { role, path } of roleFields) {
    if (path.length !== 1) continue;
    const field = path[0]!;
    if (role === 'projectId' && holder !== 'admin') input[field] ??= holder.projectId;
    if (role === 'projectName' && holder !== 'admin') input[field] ??= holder.project;
    // A call that names a crawl and gives no settings means that crawl's.
    if (role === 'settings' && (given[field] !== undefined || !namesSession))
      input[field] = { ...defaults, ...(given[field] as object) };
    // One caller must not end another's query by naming its viewer.
    if (role === 'viewer') input[field] = undefined;
  }
  return input;
}

function requireOwnProject(key: ApiKey, name: CallName, input: Input, sessions: Session[]): void {
  const { offer, roleFields } = CALLS[name];
  for (const role of new Set(roleFields.map((field) => field.role))) {
    const isAllowed = valuesWithRole(roleFields, input, role).every((value) =>
      KEY_MAY_GIVE[role](value, key, sessions),
    );
    if (!isAllowed) throw forbidden(`This key is for the project "${key.project}" alone.`);
  }
  const namesProject = valuesWithRole(roleFields, input, 'session', 'projectId', 'projectName').length > 0;
  if (!offer.isStateless && !namesProject) throw forbidden('This belongs to no one project, so it needs the password.');
}
