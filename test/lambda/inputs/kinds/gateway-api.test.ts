// The models are generated from Gateway API's published CRDs, and validate against their schemas.
import * as v1 from '@kubernetes-models/gateway-api/gateway.networking.k8s.io/v1';
import * as v1alpha2 from '@kubernetes-models/gateway-api/gateway.networking.k8s.io/v1alpha2';
import * as v1beta1 from '@kubernetes-models/gateway-api/gateway.networking.k8s.io/v1beta1';
import type { ErrorObject } from 'ajv';
import { z } from 'zod';
import { KINDS } from '../../../../lambda/inputs/kinds';
import { GATEWAY_GROUP } from '../../../../lambda/inputs/kinds/gateway-api';
import { checkOf } from '../../../../lambda/inputs/wire';
import { ACCEPTED, attachedRoute, gateway, listenerStatus, refusal } from '../../../support/edge';
import type { Json } from '../../../support/objects';

type Model = new (data: Json) => { validate: () => void };
const VERSIONS: Record<string, Json> = { v1, v1beta1, v1alpha2 };

const kinds = Object.values(KINDS).filter(({ api }) => api.group === GATEWAY_GROUP);
const published = kinds.flatMap(({ api: { kind }, wire }) =>
  Object.entries(VERSIONS).flatMap(([version, models]) =>
    kind in models ? { kind, version, wire, model: models[kind] as Model } : [],
  ),
);

function errorsOf(model: Model, data: Json): ErrorObject[] {
  try {
    new model(data).validate();
    return [];
  } catch (error) {
    return (error as { errors: ErrorObject[] }).errors;
  }
}

/** The type of every field that holds no others, by its JSON Pointer. */
function leavesOf(schema: Json, pointer = ''): [string, string][] {
  if (schema.anyOf) return leavesOf(schema.anyOf[0], pointer);
  if (schema.items) return leavesOf(schema.items, `${pointer}/0`);
  if (!schema.properties) return [[pointer, [schema.type].flat()[0]]];
  return Object.entries<Json>(schema.properties).flatMap(([name, field]) => leavesOf(field, `${pointer}/${name}`));
}

/** A model does not show its schema, but names the type that it wants when a field holds another. */
function publishedTypeAt(model: Model, pointer: string): string | undefined {
  const steps = pointer.split('/').slice(1);
  const data = steps.reduceRight<unknown>((inner, step) => (step === '0' ? [inner] : { [step]: inner }), []);
  const error = errorsOf(model, data as Json).find((each) => each.keyword === 'type' && each.instancePath === pointer);
  return error?.params.type.replace('integer', 'number');
}

test('every kind that is read has a published schema', () => {
  expect(new Set(published.map(({ kind }) => kind))).toEqual(
    new Set(['Gateway', 'HTTPRoute', 'GRPCRoute', 'TLSRoute', 'TCPRoute', 'UDPRoute']),
  );
  expect(kinds).toHaveLength(6);
});

describe.each(published)('$kind $version', ({ kind, version, wire, model }) => {
  test('has every field that is read, with that type', () => {
    const schema = z.toJSONSchema(checkOf(wire), { unrepresentable: 'any' });
    // That version comes from the standard channel of release 0.6, in which a parent had no port yet.
    const isLater = (pointer: string) =>
      kind === 'HTTPRoute' && version === 'v1alpha2' && /parentRef(s\/0)?\/port$/.test(pointer);
    const read = leavesOf(schema).filter(([pointer]) => !pointer.startsWith('/metadata/') && !isLater(pointer));
    expect(read.length).toBeGreaterThan(10);
    expect(read.map(([pointer]) => [pointer, publishedTypeAt(model, pointer)])).toEqual(read);
  });

  test("accepts the tests' objects", () => {
    const refused = refusal('Accepted', 'Invalid');
    const objects =
      kind === 'Gateway'
        ? [undefined, refused, listenerStatus('web', refused)].map((status) => gateway('shop/main', status))
        : [undefined, refused, ACCEPTED].map((verdict) =>
            attachedRoute('shop/door', { name: 'main' }, [{ name: 'cart', port: 80, weight: 0 }], verdict),
          );
    const errors = objects.flatMap((each) => errorsOf(model, { ...each, kind }));
    expect(errors.map(({ instancePath, message }) => [instancePath, message])).toEqual([]);
  });
});
