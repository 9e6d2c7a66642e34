import {
  CreateStateMachineCommand,
  DeleteStateMachineCommand,
  DescribeExecutionCommand,
  SFNClient,
  StartExecutionCommand,
} from '@aws-sdk/client-sfn';
import { randomUUID } from 'node:crypto';
import { runLambda } from './aws/lambda';
import type { Aws } from './aws/start';
import type { Deployment } from './deployment';
import type { Json } from './kube-client';
import { waitFor } from './wait';

/** Starts the state machine as the schedule does, and gives the id of the run. */
export async function executeStateMachine(
  aws: Aws,
  deployment: Deployment,
  timeoutMs: number,
  event = deployment.eventAt('2027-01-15T02:00:00Z'),
): Promise<string> {
  const { Properties } = Object.values<Json>(deployment.template.Resources).find(({ Type }) =>
    Type.endsWith('::StateMachine'),
  );
  const { DefinitionString: definition, RoleArn: roleArn } = deployment.resolve(Properties);
  const sfn = new SFNClient(aws.setupConfig());
  const stateMachineArn = deployment.target;
  // To start an execution moto copies all earlier ones, which fails. So the state machine is made anew each time.
  await sfn.send(new DeleteStateMachineCommand({ stateMachineArn }));
  await sfn.send(new CreateStateMachineCommand({ name: stateMachineArn.split(':').at(-1), definition, roleArn }));
  const input = JSON.stringify(event);
  const { executionArn } = await sfn.send(new StartExecutionCommand({ stateMachineArn, name: randomUUID(), input }));
  const ended = async () => {
    const execution = await sfn.send(new DescribeExecutionCommand({ executionArn }));
    return execution.status !== 'RUNNING' && execution;
  };
  const { status, output = '', error, cause } = await waitFor('the execution to end', ended, { timeoutMs });
  if (status !== 'SUCCEEDED') throw new Error(`The execution ended as ${status}: ${error} ${cause}`);
  return JSON.parse(output).runId;
}

/** The worker of this cluster gets too little memory to start, and really dies. */
export function starveWorker(aws: Aws, { functions }: Deployment, cluster: string) {
  const worker = Object.values(functions).find(({ handler }) => handler === 'index.audit');
  aws.intercept({ service: 'lambda', action: 'Invoke' }, async ({ body }) => {
    const event = JSON.parse(body.toString());
    if (!worker || event.item?.identity.name !== cluster || event.failure) return undefined;
    const { error } = await runLambda(aws, { ...worker, memoryMb: 64 }, event);
    return { headers: { 'x-amz-function-error': 'Unhandled' }, body: JSON.stringify(error) };
  });
}
