import { ChevronsUpDown, Pencil } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { shareDone, type Session } from '../../../src-shared/crawl/session';
import { formatBytes, formatCount, plural } from '../../../src-shared/text/format';
import { hrefOf, type Route } from '../../app/route';
import { siteName } from '../../parts/components/Address';
import { SearchBox } from '../../parts/components/controls';
import { StatusMark } from '../../parts/components/marks';
import { closePopover, MenuList, Popover } from '../../parts/components/Menu';
import { renameProject } from '../../parts/session/projects';
import { currentCrawlOf } from '../../../src-shared/compare/lists';

const when = new Intl.DateTimeFormat(undefined, { day: 'numeric', month: 'short', hour: 'numeric', minute: '2-digit' });
const whenLongAgo = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
/** A list with more entries than this gets a search box. */
const MOST_UNSEARCHED = 7;

export function startedAt(session: Session): string {
  const date = new Date(session.startedAt);
  return (date.getFullYear() === new Date().getFullYear() ? when : whenLongAgo).format(date);
}

interface PickerEntry {
  href: string;
  title: string;
  /** Further words by which a search finds it. */
  keywords: string;
  beneath: ReactNode;
  isCurrent: boolean;
}

function PickerList({ name, entries }: { name: string; entries: PickerEntry[] }) {
  const [typed, setTyped] = useState('');
  const shown = entries.filter(({ title, keywords }) =>
    `${title} ${keywords}`.toLowerCase().includes(typed.trim().toLowerCase()),
  );
  return (
    <div className="panel picker-list">
      {entries.length > MOST_UNSEARCHED && (
        <SearchBox
          name={`Find among ${formatCount(entries.length)} ${name.toLowerCase()}`}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
          onKeyDown={({ key, currentTarget }) =>
            key === 'Enter' && currentTarget.closest('.panel')!.querySelector('a')?.click()
          }
        />
      )}
      <nav aria-label={name}>
        {shown.map(({ href, title, beneath, isCurrent }) => (
          <a
            key={href}
            href={href}
            aria-current={isCurrent || undefined}
            onClick={({ currentTarget }) => closePopover(currentTarget)}
          >
            <strong className="clipped">{title}</strong>
            <span className="line soft">{beneath}</span>
          </a>
        ))}
        {!shown.length && <p className="soft">Nothing matches.</p>}
      </nav>
    </div>
  );
}

interface Props {
  /** The newest first. */
  sessions: Session[];
  current: Session;
  route: Route;
}

const screenIn = ({ sessionId, screen }: Route): string => (sessionId ? screen : '');

/** Choosing a project opens its newest crawl. */
export function ProjectPicker({ sessions, current, route }: Props) {
  const entries = [...Map.groupBy(sessions, ({ projectId }) => projectId)].map(([projectId, crawls]): PickerEntry => {
    const newest = currentCrawlOf(crawls)!;
    return {
      href: hrefOf(newest.id, screenIn(route), { segment: undefined }),
      title: newest.project,
      keywords: [...new Set(crawls.map(({ site }) => site))].join(' '),
      beneath: `${plural(crawls.length, 'crawl')}, the last on ${startedAt(newest)}`,
      isCurrent: projectId === current.projectId,
    };
  });
  return (
    <Popover
      name={`Project: ${current.project}`}
      className="picker project"
      face={
        <>
          <span className="clipped">{current.project}</span> <ChevronsUpDown />
        </>
      }
    >
      <PickerList name="Projects" entries={entries} />
      <MenuList
        name="Project"
        entries={[{ label: 'Rename this project…', Icon: Pencil, run: () => renameProject(current) }]}
      />
    </Popover>
  );
}

export function CrawlPicker({ sessions, current, route }: Props) {
  const crawls = sessions.filter(({ projectId }) => projectId === current.projectId);
  const titleOf = (session: Session) => session.name ?? startedAt(session);
  const differInAddress = crawls.some(({ startUrl }) => startUrl !== current.startUrl);
  const entries = crawls.map((session): PickerEntry => ({
    href: hrefOf(session.id, screenIn(route), { segment: route.params.segment }),
    title: titleOf(session) + (differInAddress ? ` · ${siteName(session.startUrl)}` : ''),
    keywords: `#${session.id} ${startedAt(session)} ${session.status}`,
    beneath: (
      <>
        <StatusMark status={session.status} /> {formatCount(session.progress.fetched)} fetched ·{' '}
        {formatBytes(session.sizeBytes)}
      </>
    ),
    isCurrent: session.id === current.id,
  }));
  const age = crawls.length > 1 && (crawls[0] === current ? 'latest' : 'earlier');
  return (
    <Popover
      name={`Crawl: ${titleOf(current)}${age ? ` ${age}` : ''}`}
      className="picker"
      face={
        <>
          <span className="clipped">{titleOf(current)}</span>
          {age && <span className="soft"> {age}</span>}
          <ChevronsUpDown />
        </>
      }
    >
      <PickerList name="Crawls" entries={entries} />
    </Popover>
  );
}

/** The crawls that are running out of sight. */
export function RunningElsewhere({ sessions, current }: Omit<Props, 'route'>) {
  const running = sessions.filter(({ id, status }) => status === 'running' && id !== current.id);
  if (!running.length) return null;
  return (
    <nav className="running-crawls" aria-label="Running crawls">
      {running.map(({ id, project, progress }) => (
        <a key={id} href={hrefOf(id)}>
          <span className="clipped">Crawling {project}</span>
          <progress aria-hidden value={shareDone(progress)} />
        </a>
      ))}
    </nav>
  );
}
