import { useId, useState } from 'react';
import { defaultText, SETTING_KEYS, SETTINGS, type Setting, type SettingKey } from '../../src-shared/settings';
import type { Draft, ReadDraft } from './draft';

interface FieldProps {
  name: SettingKey;
  value: string | boolean | undefined;
  problem: string | undefined;
  onChange: (value: string | boolean) => void;
}

function Field({ name, value, problem, onChange }: FieldProps) {
  const id = useId();
  const setting: Setting = SETTINGS[name];
  const initial = defaultText(name);
  const common = { id, 'aria-describedby': `${id}-help`, 'aria-invalid': problem !== undefined };
  const typing = {
    ...common,
    spellCheck: false,
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  };

  function control() {
    switch (setting.kind) {
      case 'switch':
        return (
          <input
            {...common}
            type="checkbox"
            checked={String(value ?? initial) === 'true'}
            onChange={(event) => onChange(event.target.checked)}
          />
        );
      case 'choice':
        return (
          <select {...typing} value={String(value ?? initial)}>
            {Object.entries(setting.options).map(([key, label]) => (
              <option key={key} value={key}>
                {label}
              </option>
            ))}
          </select>
        );
      case 'patterns':
        return <textarea {...typing} rows={2} value={String(value ?? '')} placeholder="One on each line" />;
      default:
        return <input {...typing} value={String(value ?? '')} placeholder={initial || 'No limit'} />;
    }
  }

  return (
    <div className={`field ${setting.kind}`}>
      <label htmlFor={id}>{setting.label}</label>
      <p id={`${id}-help`} className={problem ? 'problem' : 'soft'}>
        {problem ?? setting.help}
      </p>
      {control()}
    </div>
  );
}

const GROUPS = [...new Set(SETTING_KEYS.map((key) => SETTINGS[key].group))];

export function SettingsPanel({
  draft,
  problems,
  onChange,
}: {
  draft: Draft;
  problems: ReadDraft['problems'];
  onChange: (draft: Draft) => void;
}) {
  const [search, setSearch] = useState('');
  const wanted = search.trim().toLowerCase();
  // A setting that holds up the crawl stays in sight.
  const shown = SETTING_KEYS.filter(
    (key) => problems[key] ?? `${key} ${SETTINGS[key].label} ${SETTINGS[key].help}`.toLowerCase().includes(wanted),
  );
  return (
    <div className="settings">
      <input
        type="search"
        aria-label="Find a setting"
        placeholder="Find a setting"
        value={search}
        onChange={(event) => setSearch(event.target.value)}
        onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
      />
      {GROUPS.map((group) => {
        const keys = shown.filter((key) => SETTINGS[key].group === group);
        return (
          keys.length > 0 && (
            <fieldset key={group}>
              <legend>{group}</legend>
              {keys.map((key) => (
                <Field
                  key={key}
                  name={key}
                  value={draft[key]}
                  problem={problems[key]}
                  onChange={(value) => onChange({ ...draft, [key]: value })}
                />
              ))}
            </fieldset>
          )
        );
      })}
      {shown.length === 0 && <p className="soft">No setting matches “{search}”.</p>}
    </div>
  );
}
