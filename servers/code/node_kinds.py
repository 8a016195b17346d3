"""Kinds of syntax node. One set serves all five grammars, which name the same things nearly alike."""


def kinds(names: str) -> frozenset[str]:
    return frozenset(names.split())


FUNCTIONS = kinds(
    "function_definition function_declaration generator_function_declaration method_declaration method_definition "
    "constructor_declaration function_expression generator_function arrow_function func_literal lambda "
    "lambda_expression"
)
CLASSES = kinds(
    "class_definition class_declaration abstract_class_declaration enum_declaration interface_declaration "
    "record_declaration type_spec"
)
CALLS = kinds(
    "call call_expression method_invocation object_creation_expression new_expression explicit_constructor_invocation"
)
PAIRS = kinds("pair keyed_element keyword_argument")
DECLARATIONS = kinds(
    "assignment assignment_expression assignment_statement short_var_declaration variable_declarator const_spec "
    "var_spec enum_constant enum_assignment field_definition public_field_definition"
)
STRINGS = kinds("string string_literal interpreted_string_literal raw_string_literal template_string")
COMMENTS = kinds("comment line_comment block_comment")
