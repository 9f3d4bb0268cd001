import { version } from '../../package.json';
import type { Offer } from '../../src-shared/calls/call';
import generated from './answers.json';
import { STATUS } from './replies';
import { fieldsOf, hasBody, inputSchemaOf, ROUTES, type Route } from './routes';

/** Made from the contract's types and comments by `npm run reference`. */
const { answers, schemas } = generated as {
  answers: Record<string, { description?: string; schema: object } | undefined>;
  schemas: object;
};

const NEEDS: Record<Offer['needs'], string> = { read: 'any key', full: 'a full key', admin: 'the password' };

const FILE = { 'application/octet-stream': {} };
const objectOf = (properties: object) => ({ type: 'object', properties, required: Object.keys(properties) });
const ERROR = objectOf({ error: objectOf({ kind: { enum: Object.keys(STATUS) }, message: { type: 'string' } }) });

const pathOf = ({ path }: Route): string => path.replace(/:(\w+)/g, '{$1}');

function successOf({ name, method, offer: { sends } }: Route) {
  if (method === 'DELETE') return { 204: { description: 'It is gone.' } };
  const content = {
    json: { 'application/json': { schema: answers[name]?.schema } },
    text: { 'text/plain': { schema: { type: 'string' } } },
    events: { 'text/event-stream': { schema: { type: 'string' } } },
    file: FILE,
  }[sends ?? 'json'];
  return { 200: { description: 'Done.', content } };
}

/** The contract's comments name other calls as the code does. */
function asRoute(quoted: string, call: string): string {
  const route = ROUTES.find(({ name }) => name === call);
  return route ? `\`${route.method} ${pathOf(route)}\`` : quoted;
}

function operationOf(route: Route) {
  const { name, offer, method, path } = route;
  const schema = inputSchemaOf(name);
  const isInPath = (field: string) => path.split('/').includes(`:${field}`);
  const isInBody = (field: string) => hasBody(route) && !offer.takesFile && !isInPath(field);
  const inBody = (values: object) => Object.fromEntries(Object.entries(values).filter(([field]) => isInBody(field)));
  const fields = fieldsOf(name);

  const body = schema.properties
    ? { ...schema, properties: inBody(fields), required: schema.required?.filter(isInBody) }
    : schema;
  const takesJson = hasBody(route) && (!schema.properties || Object.keys(fields).some(isInBody));
  const json = { 'application/json': { schema: body, example: offer.example && inBody(offer.example) } };
  // A second route of a call goes by its last word.
  const isFirst = offer.routes[0] === `${method} ${path.slice(1)}`;
  return {
    operationId: isFirst ? name : path.replace(/.*\//, '').replace(/-(.)/g, (_, next: string) => next.toUpperCase()),
    summary: offer.summary,
    description: [answers[name]?.description?.replace(/`(\w+)`/g, asRoute), `It needs ${NEEDS[offer.needs]}.`]
      .filter(Boolean)
      .join(' '),
    security: offer.needs === 'admin' ? [{ password: [] }] : undefined,
    parameters: Object.entries(fields)
      .filter(([field]) => !isInBody(field))
      .map(([field, { description, ...fieldSchema }]) => ({
        name: field,
        in: isInPath(field) ? 'path' : 'query',
        required: isInPath(field) || (schema.required?.includes(field) ?? false),
        description,
        schema: fieldSchema,
      })),
    requestBody: offer.takesFile
      ? { required: true, content: FILE }
      : takesJson
        ? { required: !schema.properties || Boolean(body.required?.length), content: json }
        : undefined,
    responses: { ...successOf(route), default: { $ref: '#/components/responses/Error' } },
  };
}

export function openApiDocument() {
  const paths: Record<string, Record<string, ReturnType<typeof operationOf>>> = {};
  for (const route of ROUTES) (paths[pathOf(route)] ??= {})[route.method.toLowerCase()] = operationOf(route);
  return {
    openapi: '3.1.0',
    info: { title: 'Silkmap', version, license: { name: 'MIT', identifier: 'MIT' } },
    servers: [{ url: '/api' }],
    security: [{ key: [] }, { password: [] }],
    paths,
    components: {
      securitySchemes: {
        key: { type: 'apiKey', in: 'header', name: 'X-API-Key' },
        password: { type: 'http', scheme: 'basic', description: 'The user is admin.' },
      },
      responses: { Error: { description: 'It was not done.', content: { 'application/json': { schema: ERROR } } } },
      schemas,
    },
  };
}
