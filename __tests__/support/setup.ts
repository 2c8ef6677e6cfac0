import { afterAll } from '@jest/globals';
import './clock.js';
import { removeTempDirs } from './temp-dir.js';

afterAll(removeTempDirs);
