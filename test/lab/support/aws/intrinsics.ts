import { createHash } from 'node:crypto';
import type { Json } from '../kube-client';
import { DEFAULT_ACCOUNT, DEFAULT_REGION, domainOf, partitionOf, type Place } from './identities';

export interface StackOptions extends Place {
  parameters?: Record<string, string>;
  /** By logical id, the names of resources that exist already. */
  names?: Record<string, string>;
}

export interface Stack extends Required<Place> {
  template: Json;
  arn: (service: string, resource: string) => string;
  resolve: (value: Json) => Json;
  lookUp: (id: string, attribute?: string) => Json;
  /** The unresolved properties of each resource of some types, with its logical id. */
  resourcesOf: (...types: string[]) => Json[];
  withTemplate: (other: Json) => Stack;
}

/** Gives a template's resources names and ARNs, and evaluates its intrinsic functions with them. */
export function stackOf(template: Json, stack: string, options: StackOptions = {}): Stack {
  const { account = DEFAULT_ACCOUNT, region = DEFAULT_REGION, parameters: given, names = {} } = options;
  const partition = partitionOf(region);
  const arn = (service: string, resource: string) => `arn:${partition}:${service}:${region}:${account}:${resource}`;
  const parameters: Json = {
    'AWS::AccountId': account,
    'AWS::Region': region,
    'AWS::Partition': partition,
    'AWS::URLSuffix': domainOf(region),
    'AWS::StackName': stack,
    ...Object.fromEntries(Object.entries<Json>(template.Parameters ?? {}).map(([id, { Default }]) => [id, Default])),
    ...given,
  };

  /** A resource's name, its `Ref` and its attributes. */
  function attributes(id: string): Json {
    const { Type = '', Properties = {} } = template.Resources[id] ?? {};
    const hash = createHash('sha256').update(`${account}/${region}/${stack}/${id}`).digest('hex').slice(0, 8);
    const Name =
      names[id] ?? resolve(Properties[`${Type.split('::')[2]}Name`]) ?? `${id.slice(0, 50).toLowerCase()}-${hash}`;
    const byName = (Arn: string) => ({ Name, Ref: Name, Arn });
    const byArn = (Arn: string) => ({ Name, Ref: Arn, Arn });
    const known: Json = {
      'AWS::S3::Bucket': byName(`arn:${partition}:s3:::${Name}`),
      'AWS::IAM::Role': byName(`arn:${partition}:iam::${account}:role${resolve(Properties.Path) ?? '/'}${Name}`),
      'AWS::Lambda::Function': byName(arn('lambda', `function:${Name}`)),
      'AWS::Logs::LogGroup': byName(arn('logs', `log-group:${Name}:*`)),
      'AWS::KMS::Key': byName(arn('kms', `key/${Name}`)),
      'AWS::SQS::Queue': { QueueName: Name, Arn: arn('sqs', Name) },
      'AWS::SNS::Topic': { ...byArn(arn('sns', Name)), TopicName: Name, TopicArn: arn('sns', Name) },
      'AWS::StepFunctions::StateMachine': byArn(arn('states', `stateMachine:${Name}`)),
    };
    return known[Type] ?? (Type ? { Name, Ref: Name } : {});
  }

  function lookUp(id: string, attribute = 'Ref'): Json {
    const value = parameters[id] ?? attributes(id)[attribute];
    if (value === undefined) throw new Error(`The lab cannot resolve ${attribute} of ${id}.`);
    return value;
  }

  const lookUpDotted = (name: string) => lookUp(...(name.split('.') as [string, string?]));
  const intrinsics: Record<string, (argument: Json) => Json> = {
    Ref: (id) => (id === 'AWS::NoValue' ? undefined : lookUp(id)),
    'Fn::GetAtt': (path) => lookUpDotted([path].flat().join('.')),
    'Fn::Equals': ([one, other]) => one === other,
    'Fn::Not': ([holds]) => !holds,
    'Fn::If': ([condition, then, otherwise]) => (resolve(template.Conditions[condition]) ? then : otherwise),
    'Fn::Join': ([separator, parts]) => parts.join(separator),
    'Fn::Split': ([separator, text]) => text.split(separator),
    'Fn::Select': ([index, list]) => list[index],
    'Fn::Sub': (argument) => {
      const [text, variables = {}] = [argument].flat();
      return text.replace(/\$\{(!?)([^}]+)\}/g, (_: string, literal: string, name: string) =>
        literal ? `\${${name}}` : (variables[name] ?? lookUpDotted(name)),
      );
    },
  };

  function resolve(value: Json): Json {
    if (Array.isArray(value)) return value.map(resolve);
    if (typeof value !== 'object' || value === null) return value;
    const entries = Object.entries(value).map(([key, inner]) => [key, resolve(inner)] as const);
    const [key = '', argument] = entries[0] ?? [];
    if (key !== 'Ref' && !key.startsWith('Fn::')) return Object.fromEntries(entries);
    const intrinsic = intrinsics[key];
    if (!intrinsic) throw new Error(`The lab cannot resolve ${key}.`);
    return intrinsic(argument);
  }

  const resourcesOf = (...types: string[]): Json[] =>
    Object.entries<Json>(template.Resources)
      .filter(([, { Type }]) => types.includes(Type))
      .map(([id, { Properties }]) => ({ ...Properties, id }));

  const withTemplate = (other: Json) => stackOf(other, stack, options);
  return { template, account, region, arn, resolve, lookUp, resourcesOf, withTemplate };
}
