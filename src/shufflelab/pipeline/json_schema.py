"""The JSON Schema of study files, for editors."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from shufflelab.common.sections import as_list, expand_names
from shufflelab.pipeline.experiments import EXPERIMENTS


class _WithShorthands(GenerateJsonSchema):
    """Admits a lone value for a list of one, and a bare name for a learner's entry."""

    def function_before_schema(self, schema: Any) -> Any:
        strict = super().function_before_schema(schema)
        function = schema["function"]["function"]
        if function not in (as_list, expand_names):
            return strict
        item = strict.get("items", {})
        if function is expand_names:
            item = {"anyOf": [{"type": "string"}, item]}
        return {"anyOf": [strict | {"items": item}, item]}


def json_schema(kind: str) -> dict[str, Any]:
    return EXPERIMENTS[kind].schema().model_json_schema(schema_generator=_WithShorthands)
