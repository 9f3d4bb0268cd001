import { useState } from 'react';
import { SETTINGS, type SettingKey } from '../../../src-shared/settings';
import { SPEEDS, type Speed } from '../../../src-shared/settings/speeds';
import { Select } from '../../parts/components/controls';
import { withChange, type Draft, type ReadDraft } from '../../parts/settings/draft';
import { Fields } from '../../parts/settings/Fields';
import { changeForm, form } from '../../parts/settings/new-crawl-form';
import { SignIn } from './SignIn';

/** The time for 1,000 URLs, if the server keeps up. */
const timeAt = (speed: Speed): string => `${Math.round((1000 * SPEEDS[speed].delay) / 60_000)} min for 1,000 URLs`;

const SPEED_OPTIONS: Record<Speed, string> = {
  gentle: `Gentle: ${timeAt('gentle')}`,
  normal: `Normal: ${timeAt('normal')}`,
  fast: 'Fast: all your server can take',
};
const LOGIN_KEYS: SettingKey[] = ['auth', 'cookie'];

function Switch({
  label,
  help,
  isOn,
  onChange,
}: {
  label: string;
  help: string;
  isOn: boolean;
  onChange: (isOn: boolean) => void;
}) {
  return (
    <label title={help}>
      <input type="checkbox" checked={isOn} onChange={({ target }) => onChange(target.checked)} />
      {label}
    </label>
  );
}

/** The few settings that most crawls need. They are the same ones as in the full list, which replaces their fields. */
export function QuickChoices({
  url,
  problems,
  showsAll,
}: {
  url: string;
  problems: ReadDraft['problems'];
  showsAll: boolean;
}) {
  const { draft } = form.useValue();
  const change = (changes: Draft) => changeForm({ draft: { ...draft, ...changes } });
  const [wantsLogin, setWantsLogin] = useState(false);
  const hasLogin = wantsLogin || LOGIN_KEYS.some((key) => draft[key]);
  const isCustom = Boolean(draft.workers || draft.delay);
  const speed = isCustom ? 'custom' : String(draft.speed ?? 'normal');
  const options = { ...SPEED_OPTIONS, ...(isCustom && { custom: 'As in the settings' }) };
  const chooseSpeed = (chosen: string) => change(withChange(draft, 'speed', chosen));
  return (
    <>
      <div className="quick-choices" role="group" aria-label="Common settings">
        <Select name="Speed" showsName options={options} value={speed} onChange={chooseSpeed} />
        <Switch
          label="JavaScript"
          help={SETTINGS.headless.help}
          isOn={draft.headless === true}
          onChange={(headless) => change({ headless })}
        />
        <Switch
          label="External links"
          help={SETTINGS.external.help}
          isOn={draft.external !== false}
          onChange={(external) => change({ external })}
        />
        <Switch
          label="Needs a login"
          help="For a staging site, or pages behind a login."
          isOn={hasLogin}
          onChange={(isOn) => {
            setWantsLogin(isOn);
            if (!isOn) change({ auth: undefined, cookie: undefined });
          }}
        />
      </div>
      {hasLogin && <SignIn url={url} />}
      {hasLogin && !showsAll && (
        <div onChange={() => setWantsLogin(true)}>
          <Fields keys={LOGIN_KEYS} draft={draft} problems={problems} onChange={change} />
        </div>
      )}
    </>
  );
}
