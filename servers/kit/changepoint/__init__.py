"""When something left its baseline, and how sure that is. Metrics, logs and traces all detect change here.

There is one detector for each kind of data, whichever server has it:

- `requests`: a yes or no for each request (failed, slow, off its path), from access lines, log flows and spans. They
  are independent trials, so Fisher's test applies. `flow` names the departures from a path that it finds.
- `counts`: events in buckets of time, such as the lines of a log statement. They have no total to be a share of, so
  they are compared as Poisson rates.
- `series`: a metric's samples. Neighbours are averages of the same requests, so any p-value would overstate the
  evidence. They are judged by distance from the baseline, size and duration instead.

`requests` and `counts` find the stretch to test with `runs`. `series` cannot: it needs every excursion, since a habit
of them makes the latest less telling. All three give a strength on the scale of `kit/significance.py`.
"""
