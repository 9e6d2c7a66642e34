// What AWS's own services ask of IAM to run a stack. They make no call in the lab, so these are read from the template.
import type { Json } from '../../kube-client';
import type { Stack } from '../intrinsics';
import type { Policies } from './policies';
import { publishRequests } from './requests';
import type { Request } from './simulator';

type ServiceRequest = Request & { principal: string };

const assume = (service: string, role: string, context?: Request['context']): ServiceRequest => ({
  principal: `${service}.amazonaws.com`,
  action: 'sts:AssumeRole',
  resource: role,
  context,
});

const as = (principal: string, resource: string, ...actions: string[]): ServiceRequest[] =>
  actions.map((action) => ({ principal, action, resource }));

function ofFunction({ resolve, lookUp, arn }: Stack, { Role, LoggingConfig, DeadLetterConfig, VpcConfig }: Json) {
  const role = resolve(Role);
  const stream = lookUp(LoggingConfig.LogGroup.Ref, 'Arn').replace(/\*$/, 'log-stream:lab');
  const networkInterface = arn('ec2', 'network-interface/eni-0123456789');
  return [
    assume('lambda', role),
    ...as(role, stream, 'logs:CreateLogStream', 'logs:PutLogEvents'),
    ...(DeadLetterConfig ? as(role, resolve(DeadLetterConfig.TargetArn), 'sqs:SendMessage') : []),
    ...(VpcConfig ? as(role, networkInterface, 'ec2:CreateNetworkInterface', 'ec2:DeleteNetworkInterface') : []),
    ...(VpcConfig ? as(role, '*', 'ec2:DescribeNetworkInterfaces', 'ec2:DescribeSubnets') : []),
  ];
}

function ofSchedule({ resolve, arn, account }: Stack, { Target, GroupName = 'default' }: Json) {
  const { Arn, RoleArn, DeadLetterConfig } = resolve(Target);
  const source = { 'aws:SourceAccount': account, 'aws:SourceArn': arn('scheduler', `schedule-group/${GroupName}`) };
  return [
    assume('scheduler', RoleArn, source),
    ...as(RoleArn, Arn, Arn.includes(':states:') ? 'states:StartExecution' : 'lambda:InvokeFunction'),
    ...as(RoleArn, DeadLetterConfig.Arn, 'sqs:SendMessage'),
  ];
}

/** A Distributed Map runs each item as an execution of its own state machine. */
function ofStateMachine({ resolve, lookUp, arn }: Stack, { id, RoleArn }: Json) {
  const role = resolve(RoleArn);
  const child = arn('states', `execution:${lookUp(id, 'Name')}/Cluster:0123456789`);
  return [
    assume('states', role),
    ...as(role, lookUp(id), 'states:StartExecution'),
    ...as(role, child, 'states:DescribeExecution', 'states:StopExecution'),
  ];
}

function ofAlarm({ resolve, arn, account }: Stack, { id, AlarmActions }: Json, policies: Policies) {
  const source = { 'aws:SourceAccount': account, 'aws:SourceArn': arn('cloudwatch', `alarm:${id}`) };
  return (resolve(AlarmActions) as string[])
    .flatMap((topic) => publishRequests(topic, policies, source))
    .map((request) => ({ ...request, principal: 'cloudwatch.amazonaws.com' }));
}

export function serviceRequests(stack: Stack, policies: Policies): ServiceRequest[] {
  const { resourcesOf, resolve } = stack;
  const ownFunctions = resourcesOf('AWS::Lambda::Function').filter(({ Role }) =>
    policies.ofIdentity.has(resolve(Role)),
  );
  return [
    ...ownFunctions.flatMap((fn) => ofFunction(stack, fn)),
    ...resourcesOf('AWS::Scheduler::Schedule').flatMap((schedule) => ofSchedule(stack, schedule)),
    ...resourcesOf('AWS::StepFunctions::StateMachine').flatMap((machine) => ofStateMachine(stack, machine)),
    ...resourcesOf('AWS::CloudWatch::Alarm').flatMap((alarm) => ofAlarm(stack, alarm, policies)),
  ];
}
