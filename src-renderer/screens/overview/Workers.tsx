import '../../parts/components/figures.css';
import type { Session } from '../../../src-shared/crawl/session';
import { Card } from '../../parts/components/charts';
import { Mark } from '../../parts/components/marks';

/** The workers on other machines, while a crawl with a queue runs. */
export function Workers({ session: { progress, settings } }: { session: Session }) {
  const { workers } = progress;
  if (!workers) return null;
  const working = workers.filter(({ refusal }) => !refusal);
  return (
    <Card title="Worker machines" note={settings.queue}>
      {working.length ? (
        <table className="figure-table">
          <thead>
            <tr>
              <th>Worker</th>
              <th>Requests a second</th>
              {settings.headless && <th>Pages rendered a second</th>}
            </tr>
          </thead>
          <tbody>
            {working.map(({ name, rate, renderRate }, at) => (
              <tr key={at}>
                <th scope="row">{name}</th>
                <td>{rate.toFixed(1)}</td>
                {settings.headless && <td>{renderRate.toFixed(1)}</td>}
              </tr>
            ))}
          </tbody>
        </table>
      ) : (
        <p className="soft">
          No worker has joined yet. On each machine, run <code>silkmap worker --queue {settings.queue}</code>
        </p>
      )}
      {workers.map(
        ({ name, refusal }, at) =>
          refusal && (
            <p key={at}>
              <Mark tone="warn">{`${name} gets no work, because it ${refusal}.`}</Mark>
            </p>
          ),
      )}
    </Card>
  );
}
