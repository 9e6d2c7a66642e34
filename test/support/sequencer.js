import Sequencer from '@jest/test-sequencer';

/** With no earlier run to go by, Jest starts the largest files first. These are slow, and would end a run alone. */
const SLOW = /\/(fan-out|files-size|first-deployment|package|packets|differential|coverage\.property)\.test\.ts$/;

export default class SlowFirst extends Sequencer {
  sort(tests) {
    return super.sort(tests).sort((a, b) => SLOW.test(b.path) - SLOW.test(a.path));
  }
}
