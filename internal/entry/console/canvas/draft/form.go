package draft

import (
	"slices"
	"strconv"
	"strings"

	"bide/internal/base/document"
	"bide/internal/core/workflow"
	"bide/internal/core/workflow/syntax"
	"bide/internal/entry/console/canvas/outline"
)

// Form is a step or the trigger, as fields.
type Form struct {
	Step *outline.Step
	// Head comes before the choice between variants, and More after Fields and Branches.
	Head, Fields, More []*Field
	// Branches has one entry for each case or parallel branch.
	Branches []BranchForm
	// Question labels the choice between Variants, of which the one at Variant is in force.
	Question string
	Variants []Variant
	Variant  int
	// Problems are those that belong to no field.
	Problems []Problem

	// base is the path that the fields' keys lead on from.
	base document.Path
	// specs has the fields of all variants, in the order of the text.
	specs []Spec
}

// BranchForm is a case with its condition, or a parallel branch, which has none.
type BranchForm struct {
	Branch    *outline.Branch
	Condition *Field
	// Problems are those of its list of steps.
	Problems []Problem
}

// Field is a Spec with its value in the draft.
type Field struct {
	Spec
	Value    string
	Problems []Problem
}

// Form returns the form of the step or trigger at a path, or nil if there is none.
func (d *Draft) Form(path document.Path) *Form {
	step := d.Outline().At(path)
	if step == nil {
		return nil
	}
	f := &Form{Step: step}
	var l layout
	if step.IsTrigger() {
		l = triggerLayout()
	} else {
		l = stepLayout(workflow.StepKindNamed(step.Kind.Key))
		f.base = path
	}
	f.specs = slices.Concat(l.head, l.more, l.fields)
	f.Question = l.question
	f.Variants = l.variants
	f.Variant = max(0, slices.IndexFunc(f.Variants, func(v Variant) bool { return d.isWritten(f, v.Keys[0]) }))

	f.Head = d.fields(f, l.head)
	f.More = d.fields(f, l.more)
	// What is written stays in sight even if it belongs to another variant, so that it can be emptied.
	f.Fields = d.fields(f, slices.DeleteFunc(l.fields, func(s Spec) bool { return f.isOfOtherVariant(s.Key) && !d.isWritten(f, s.Key) }))
	f.Branches = d.branchForms(f)
	return f
}

func (d *Draft) isWritten(f *Form, key string) bool { return d.node(f.path(key)).Present() }

// isOfOtherVariant says whether only variants that are not in force take the key.
func (f *Form) isOfOtherVariant(key string) bool {
	takes := func(v Variant) bool { return slices.Contains(v.Keys, key) }
	return slices.ContainsFunc(f.Variants, takes) && !takes(f.Variants[f.Variant])
}

func (d *Draft) branchForms(f *Form) []BranchForm {
	if f.Step.Kind.BranchList == nil {
		return nil
	}
	var forms []BranchForm
	for i, branch := range f.Step.Branches {
		form := BranchForm{Branch: branch}
		if f.Step.Kind.Key == "branch" {
			condition := specOf("branch."+strconv.Itoa(i)+".", workflow.CaseKeys.Named("if"))
			condition.Label = "Case " + strconv.Itoa(i+1) + ": if"
			if i == len(f.Step.Branches)-1 {
				condition.Example = "Empty means otherwise"
			}
			form.Condition = d.field(f, condition)
		}
		forms = append(forms, form)
	}
	return forms
}

func (f *Form) path(key string) document.Path { return f.base.To(ParsePath(key)...) }

func (d *Draft) fields(f *Form, specs []Spec) []*Field {
	fields := make([]*Field, len(specs))
	for i, spec := range specs {
		fields[i] = d.field(f, spec)
	}
	return fields
}

// field makes room in the control for a value that it could not otherwise hold.
func (d *Draft) field(f *Form, spec Spec) *Field {
	path := f.path(spec.Key)
	field := &Field{Spec: spec, Value: d.node(path).Written()}
	switch {
	case spec.holdsYAML():
		field.Value = d.text(path).YAMLAt(path)
	case spec.Control == syntax.Dropdown:
		if field.Value != "" && !slices.Contains(spec.Options, field.Value) {
			field.Options = append(slices.Clone(spec.Options), field.Value)
		}
	case strings.ContainsAny(field.Value, "\r\n"):
		field.Control = syntax.Prose
	}
	return field
}

// All lists the form's fields.
func (f *Form) All() []*Field {
	all := slices.Concat(f.Head, f.Fields, f.More)
	for _, branch := range f.Branches {
		if branch.Condition != nil {
			all = append(all, branch.Condition)
		}
	}
	return all
}

// Place puts each of the step's problems at its field.
func (f *Form) Place(problems []Problem) {
	for _, p := range problems {
		if slices.Equal(p.Step, f.Step.Path) {
			f.place(p)
		}
	}
}

func (f *Form) place(p Problem) {
	for i, branch := range f.Branches {
		if slices.Equal(p.at, branch.Branch.Path) {
			p.Message = "it has no steps; add one on the canvas"
			f.Branches[i].Problems = append(branch.Problems, p)
			return
		}
	}
	// Of two fields that hold the value, the later is the more exact.
	for _, field := range slices.Backward(f.All()) {
		if p.concerns(f.path(field.Key)) {
			field.Problems = append(field.Problems, p)
			return
		}
	}
	f.Problems = append(f.Problems, p)
}

// concerns says whether the problem lies in the value at a path, or is that its key is missing, which is reported at its mapping.
func (p Problem) concerns(path document.Path) bool {
	if p.at.Within(path) {
		return true
	}
	mapping, key := path[:len(path)-1], path[len(path)-1]
	saysMissing := strings.HasSuffix(p.Message, ` needs "`+key+`"`) || strings.Contains(p.Message, " needs an "+key+";")
	return saysMissing && slices.Equal(p.at, mapping)
}
