import { useState } from 'react';
import { isServerKey, missingSecrets, type Secrets } from '../../../src-shared/settings/secrets';
import type { Session } from '../../../src-shared/crawl/session';
import type { SecretKey } from '../../../src-shared/settings';
import { call } from '../../app/client';
import { createStore } from '../../app/store';
import { FormDialog } from '../components/Dialog';
import { Fields } from '../settings/Fields';
import { draftOf, readDraft, type Draft } from '../settings/draft';

interface Question {
  session: Session;
  keys: SecretKey[];
  run: (secrets: Secrets) => Promise<unknown>;
}

const openQuestion = createStore<Question | undefined>(undefined);
const close = () => openQuestion.set(undefined);

/** Runs an action that crawls, after asking for any of the session's secrets that the engine no longer has. */
export async function withSecrets(session: Session, run: Question['run']): Promise<void> {
  const { id: sessionId, settings, status } = session;
  const keys = settings.withheld.length && status !== 'paused' ? await call('missingSecrets', { sessionId }) : [];
  if (keys.length) openQuestion.set({ session, keys, run });
  else await run({});
}

function SecretsDialog({ session, keys, run }: Question) {
  const [draft, setDraft] = useState<Draft>(draftOf(session.settings, keys.filter(isServerKey)));
  const { settings: secrets, problems } = readDraft(draft);
  return (
    <FormDialog
      title="Give this crawl its access again"
      text="Silkmap keeps no secrets in its database, and forgets a login that the site has turned down. Without them the site would treat the crawl as signed out."
      action="Crawl"
      className="secrets"
      isReady={!missingSecrets({ ...session.settings, ...secrets, withheld: keys }).length}
      onSubmit={() => run(secrets)}
      onClose={close}
    >
      <div>
        <Fields keys={keys} draft={draft} problems={problems} onChange={setDraft} />
      </div>
    </FormDialog>
  );
}

export function AskSecrets() {
  const question = openQuestion.useValue();
  return question && <SecretsDialog {...question} />;
}
