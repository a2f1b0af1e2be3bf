import {
  findReferences,
  Halt,
  renameReferences,
  type Definitions,
  type Json,
  type Problem,
  type ExpressionScope,
  type ReferenceTarget,
} from "../../kernel-sim";
import { checkRecipe, type CheckedRecipe, type RecipeExpression } from "../check/checker";
import { findNameProblem } from "../check/step-problems";
import { findUnusedName } from "../naming";
import { parseRecipe } from "../parse";
import { parseStepPath } from "../recipe";
import {
  getFieldText,
  isDescendant,
  parseOutline,
  getSlotBefore,
  type StepOutline,
} from "./outline";
import { setField, type StepEditResult } from "./steps";
import { getYamlValue, type YamlPath } from "./yaml/document";
import { setYamlValues } from "./yaml/edit";

type YamlChange = readonly [YamlPath, Json];

/** Returns the YAML key under which a step binds a name. */
export function getBindingKey({ type }: StepOutline): "let" | "for" | "as" | undefined {
  if (type === "let" || type === "for") return type;
  return type === "do" || type === "run" ? "as" : undefined;
}

export function getBoundName(step: StepOutline): string {
  return getFieldText(step, getBindingKey(step) ?? "");
}

/**
 * Renames the binding of step `id`, and every reference to it. An unused `as` may be cleared with
 * an empty `name`.
 * @throws {Halt} `invalid` if `name` is empty, not an identifier or already defined.
 */
export function renameBinding(
  text: string,
  definitions: Definitions,
  id: string,
  name: string,
): string {
  const step = parseOutline(text).steps.get(id);
  const key = step && getBindingKey(step);
  if (step === undefined || key === undefined || getBoundName(step) === name) return text;
  const checkedRecipe = checkRecipeText(text, definitions);
  const target = { name: getBoundName(step) };
  // A duplicate name binds nothing, so its references belong to the step that bound it first.
  const isBound = findNameProblem(target.name, getStepScope(checkedRecipe, id)) === undefined;
  const expressionsInScope = isBound
    ? checkedRecipe.expressions.filter(({ path }) => isInBindingScope(path.join("."), step))
    : [];
  const isUsed = expressionsInScope.some(
    (expression) => findReferences(expression.text, expression.scope, target).length > 0,
  );
  if (key === "as" && name === "" && !isUsed) return setField(text, id, [key], undefined);

  const problem = findNameConflict(checkedRecipe, step, name);
  if (problem !== undefined) throw new Halt("invalid", problem);
  return setField(
    setYamlValues(text, buildRenameChanges(expressionsInScope, target, name)),
    id,
    [key],
    name,
  );
}

/** Renames the bindings of the inserted steps that conflict with those of other steps. */
export function renameConflictingBindings(
  { text, ids }: StepEditResult,
  definitions: Definitions,
): StepEditResult {
  const isInserted = (path: string): boolean =>
    ids.some((id) => path === id || isDescendant(path, id));
  const steps = [...parseOutline(text).steps.values()];
  const usedNames = new Set(steps.map(getBoundName));
  const checkedRecipe = checkRecipeText(text, definitions);
  const otherSteps = steps.filter((step) => !isInserted(step.id));
  const changes: YamlChange[] = [];
  const newTexts = new Map<RecipeExpression, string>();

  for (const step of steps.filter(({ id }) => isInserted(id))) {
    const [key, oldName] = [getBindingKey(step), getBoundName(step)];
    const hasConflict = (otherStep: StepOutline): boolean =>
      getBoundName(otherStep) === oldName &&
      (isInBindingScope(otherStep.id, step) || isInBindingScope(step.id, otherStep));
    if (key === undefined || oldName === "" || !otherSteps.some(hasConflict)) continue;
    const name = findUnusedName(oldName.replace(/\d+$/, ""), usedNames);
    usedNames.add(name);
    changes.push([[...parseStepPath(step.id), key], name]);
    for (const expression of checkedRecipe.expressions) {
      const path = expression.path.join(".");
      if (!isInserted(path) || !isInBindingScope(path, step)) continue;
      newTexts.set(
        expression,
        renameReferences(
          newTexts.get(expression) ?? expression.text,
          expression.scope,
          { name: oldName },
          name,
        ),
      );
    }
  }
  for (const [expression, newText] of newTexts)
    if (newText !== expression.text) changes.push([expression.path, expression.prefix + newText]);
  return { text: setYamlValues(text, changes), ids };
}

function checkRecipeText(text: string, definitions: Definitions): CheckedRecipe {
  return checkRecipe(
    parseRecipe("", getYamlValue(text, []), () => ({})),
    definitions,
  );
}

function getStepScope({ scopes }: CheckedRecipe, id: string): ExpressionScope {
  return scopes.get(id) ?? { kinds: new Map(), names: new Map() };
}

/** Whether the name that `step` binds is in scope at `path`. */
function isInBindingScope(path: string, step: StepOutline): boolean {
  if (step.type === "for") return isDescendant(`${path}.`, `${step.id}.steps`);
  const { block, index } = getSlotBefore(step.id);
  if (path === block || (block === "steps" && /^return\b/.test(path))) return true;
  return isDescendant(path, block) && parseInt(path.slice(block.length + 1)) > index;
}

function findNameConflict(
  checkedRecipe: CheckedRecipe,
  step: StepOutline,
  name: string,
): Problem | undefined {
  const laterScopes = [...checkedRecipe.scopes]
    .filter(([path]) => isInBindingScope(path, step))
    .map(([, scope]) => scope);
  return [getStepScope(checkedRecipe, step.id), ...laterScopes]
    .map((scope) => findNameProblem(name, scope))
    .find(Boolean);
}

function buildRenameChanges(
  expressions: readonly RecipeExpression[],
  target: ReferenceTarget,
  name: string,
): YamlChange[] {
  return expressions.flatMap(({ path, prefix, text, scope }): YamlChange[] => {
    const newText = renameReferences(text, scope, target, name);
    return newText === text ? [] : [[path, prefix + newText]];
  });
}
