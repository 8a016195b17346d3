"""A check's expression and sentence: their placeholders, and what a pack may write in them."""

import re
from collections.abc import Mapping

import promql_parser as ast

from rootcall.messages import CALL_LANGUAGE
from rootcall.schema.finding import Language
from rootcall.schema.pack import Check, Reading

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_AGGREGATES = re.compile(r"\b(?:sum|min|max|avg|count|group)\s*(?:\(|by\b)")
_OF_A_TARGET = ("job", "instance", "service", "pod", "namespace", "node")
_EXAMPLE = "Write PromQL, such as sum by ($target) (rate(jobs_failed_total[$range]))."
# The subset of PromQL that the metrics server evaluates by itself. A test compares the two.
_REDUCERS = ("sum", "avg", "min", "max", "count")
_OF_A_RANGE = (
    *("rate", "irate", "increase", "delta", "idelta", "deriv", "changes", "resets"),
    *(f"{name}_over_time" for name in (*_REDUCERS, "last")),
)
_SUBSET = "Recordings could not run it. Keep to the subset of PromQL in docs/metrics.md, under Queries."


def expanded(rule: Check | Reading, target: str, reach: str, window: str = "1h") -> str:
    return rule.expr.replace("$target", target).replace("$range", reach).replace("$window", window)


def sentence(says: str | Mapping[Language, str], values: Mapping[str, str]) -> str:
    """In the language of the call. Not str.format, through which a pack could read attributes."""
    text = says if isinstance(says, str) else says[CALL_LANGUAGE.get()]
    return _PLACEHOLDER.sub(lambda match: values.get(match[1]) or "?", text)


def beyond_subset(node: ast.Expr) -> ast.Expr | None:
    """The first part that only a PromQL engine could evaluate."""
    match node:
        case ast.NumberLiteral() | ast.VectorSelector(at=None):
            return None
        case ast.ParenExpr() | ast.UnaryExpr():
            return beyond_subset(node.expr)
        case ast.AggregateExpr() if str(node.op) in (*_REDUCERS, "group"):
            return beyond_subset(node.expr)
        case ast.AggregateExpr(param=ast.NumberLiteral()) if str(node.op) in ("topk", "bottomk"):
            return beyond_subset(node.expr)
        case ast.BinaryExpr() if str(node.op) != "atan2":
            return beyond_subset(node.lhs) or beyond_subset(node.rhs)
        case ast.Call():
            return _beyond_functions(node)
    return node


def _beyond_functions(call: ast.Call) -> ast.Expr | None:
    match call.func.name, call.args:
        case "time", []:
            return None
        case name, [ast.MatrixSelector() as matrix] if name in _OF_A_RANGE:
            return beyond_subset(matrix.vector_selector)
        case (
            ("abs" | "vector" | "label_replace", [inner, *_])
            | ("clamp_min" | "clamp_max", [inner, ast.NumberLiteral()])
            | ("histogram_quantile", [ast.NumberLiteral(), inner])
        ):
            return beyond_subset(inner)
    return call


def problem_in(check: Check | Reading) -> tuple[str, str, str] | None:
    """The key that is wrong, what is wrong with it, and the fix."""
    try:
        parsed = ast.parse(expanded(check, "job, instance", "1m"))
    except (ValueError, OverflowError) as error:
        return "expr", f"not valid PromQL ({error}).", _EXAMPLE
    if isinstance(parsed, ast.MatrixSelector | ast.NumberLiteral | ast.StringLiteral):
        return "expr", "gives no value for each target.", _EXAMPLE
    if part := beyond_subset(parsed):
        return "expr", f"{part} cannot be used in a pack.", _SUBSET
    groups = "$target" in check.expr or (isinstance(check, Check) and check.about)
    if _AGGREGATES.search(check.expr) and not groups:
        return "expr", "adds all targets up, so its result names none of them.", _EXAMPLE
    if isinstance(check, Reading):
        return None
    says = " ".join(check.says.values())
    if re.search(r"[{}]", _PLACEHOLDER.sub("", says)):
        return "says", "has a brace that is no placeholder's.", "Write {value}, or a label's name in braces."
    known = {"value", *re.findall(r"\w+", check.expr), *_OF_A_TARGET}
    lost = [name for name in _PLACEHOLDER.findall(says) if name not in known]
    if lost and re.search(r"\bby\b", check.expr):
        return "says", f"the result has no label {lost[0]}.", "Write {value}, or add the label to `by (…)`."
    return None
