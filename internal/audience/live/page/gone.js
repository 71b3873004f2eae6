// @ts-check
// The link of a run that is no longer open.
import { setText } from './dom.js';
import { showRecords } from './ended.js';
import { fetchRecords } from './requests.js';

const records = await fetchRecords();
showRecords(records);
if (records.replay) setText('heading', 'This run has ended');
