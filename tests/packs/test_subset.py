import promql_parser
import pytest

from rootcall.packs.expressions import beyond_subset
from support import small
from support.mcp import serve

INSIDE = [
    *(f"{name}(up[5m])" for name in ("rate", "irate", "increase", "delta", "idelta", "deriv", "changes", "resets")),
    *(f"{name}_over_time(up[5m] offset 1m)" for name in ("sum", "avg", "min", "max", "count", "last")),
    *(f"{name} by (job) (up)" for name in ("sum", "avg", "min", "max", "count", "group")),
    *(f"up {sign} -(up)" for sign in ("+", "-", "*", "/", "%", "^", ">", "<=", "== bool", "and", "or", "unless")),
    *("topk(1, up)", "bottomk(1, up)", "abs(up)", "clamp_min(up, 0)", "clamp_max(up, 1)", "vector(time()) or up"),
    *("histogram_quantile(0.9, up)", 'label_replace(up, "a", "$1", "job", "(.*)")'),
]
OUTSIDE = [
    *("stddev(up)", "quantile(0.5, up)", "predict_linear(up[5m], 60)", "absent(up)", "max_over_time(up[5m:1m])"),
    *("up @ end()", "rate(up[5m] @ end())", "up atan2 up", "up > sum(abs(ceil(up)))", "clamp_min(up, time())"),
    *("topk(time(), up)", "histogram_quantile(time(), up)"),
]


@pytest.mark.parametrize(("queries", "accepted"), [(INSIDE, True), (OUTSIDE, False)])
async def test_a_pack_may_write_exactly_what_a_recording_can_evaluate(tmp_path, queries, accepted):
    case = small.recording(tmp_path, {"metrics/all.om": small.gauge('up{job="web"}', 1)})
    async with serve("metrics", recording=case) as metrics:
        for query in queries:
            assert (beyond_subset(promql_parser.parse(query)) is None) == accepted, query
            assert ((await metrics.call("query_metrics", query=query))["error"] is None) == accepted, query
