import { useId, useState } from 'react';
import { defaultText, SETTING_KEYS, SETTINGS, type Setting, type SettingKey } from '../../src-shared/settings';
import { SearchBox } from '../components/controls';
import { projectNames } from '../session/actions';
import { changeForm, form, type Draft, type ReadDraft } from './draft';
import { Profiles } from './Profiles';
import { USER_AGENTS } from './user-agents';

interface FieldProps {
  name: SettingKey;
  value: string | boolean | undefined;
  problem: string | undefined;
  onChange: (value: string | boolean) => void;
}

function UserAgentPresets({ value, onChange }: { value: string; onChange: (value: string) => void }) {
  const isCustom = !Object.values(USER_AGENTS).includes(value);
  return (
    <select aria-label="Preset" value={isCustom ? '' : value} onChange={(event) => onChange(event.target.value)}>
      {Object.entries(USER_AGENTS).map(([name, text]) => (
        <option key={name} value={text}>
          {name}
        </option>
      ))}
      {isCustom && (
        <option value="" disabled>
          Custom
        </option>
      )}
    </select>
  );
}

export function Field({ name, value, problem, onChange }: FieldProps) {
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
      <div>
        {name === 'userAgent' && <UserAgentPresets value={String(value || initial)} onChange={onChange} />}
        {control()}
      </div>
    </div>
  );
}

const GROUPS = [...new Set(SETTING_KEYS.map((key) => SETTINGS[key].group))];

function ProjectField() {
  const id = useId();
  return (
    <div className="field text">
      <label htmlFor={id}>Project</label>
      <p className="soft">Crawls are grouped by project. A new name makes a new one.</p>
      <div>
        <input
          id={id}
          list={`${id}-names`}
          maxLength={100}
          placeholder="That of the site’s last crawl"
          value={form.useValue().project}
          onChange={(event) => changeForm({ project: event.target.value })}
        />
        <datalist id={`${id}-names`}>
          {projectNames().map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      </div>
    </div>
  );
}

export function SettingsPanel({ problems }: { problems: ReadDraft['problems'] }) {
  const { draft } = form.useValue();
  const onChange = (changed: Draft) => changeForm({ draft: changed });
  const [search, setSearch] = useState('');
  const wanted = search.trim().toLowerCase();
  // A setting that holds up the crawl stays in sight.
  const shown = SETTING_KEYS.filter(
    (key) => problems[key] ?? `${key} ${SETTINGS[key].label} ${SETTINGS[key].help}`.toLowerCase().includes(wanted),
  );
  return (
    <div className="settings">
      <div className="settings-tools">
        <SearchBox
          name="Find a setting"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
          onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
        />
        <Profiles draft={draft} onChange={onChange} />
      </div>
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
      {'project'.includes(wanted) && <ProjectField />}
      {shown.length === 0 && !'project'.includes(wanted) && <p className="soft">No setting matches “{search}”.</p>}
    </div>
  );
}
