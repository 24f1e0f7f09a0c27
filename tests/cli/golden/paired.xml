<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="abba" tests="6" failures="1" errors="1">
  <testsuite name="abba.cases" tests="6" failures="1" errors="1" skipped="2">
    <testcase classname="abba.cases" name="copy/n=64">
      <system-out>same: 0.0% [-0.2%, +0.2%], from 1.000 µs to 1.000 µs</system-out>
    </testcase>
    <testcase classname="abba.cases" name="multiply/n=64">
      <system-out>faster: -60.0% [-60.1%, -59.9%], from 1.000 µs to 400.0 ns</system-out>
    </testcase>
    <testcase classname="abba.cases" name="resize/n=10/h=499/w=499/c=6/oh=250/ow=250/mode=half_pixel">
      <failure type="slower" message="slower: +10.0% [+9.8%, +10.2%], from 1.000 µs to 1.100 µs">slower: +10.0% [+9.8%, +10.2%], from 1.000 µs to 1.100 µs</failure>
    </testcase>
    <testcase classname="abba.cases" name="sum/n=64">
      <skipped message="inconclusive: +1.3% [+0.6%, +1.9%], from 1.000 µs to 1.013 µs (once corrected [-52.8%, +117.3%]); the corrected interval is still too wide; about 1 more round would decide"/>
    </testcase>
    <testcase classname="abba.cases" name="pad/n=64">
      <error type="failed" message="failed: after: out[3] is 1, not 0">failed: after: out[3] is 1, not 0</error>
    </testcase>
    <testcase classname="abba.cases" name="huge/n=1">
      <skipped message="skipped: after: needs 80 GB"/>
    </testcase>
    <system-out>abba compare - --format junit
before: baselines/quick.log
after: working tree
on: 2 threads, seed 7
</system-out>
  </testsuite>
</testsuites>
