package draft

import (
	"slices"
	"strconv"
	"strings"

	"bide/internal/base/document"
	"bide/internal/entry/console/canvas/outline"
)

// Form is a step or the trigger, as fields.
type Form struct {
	Step *outline.Step
	// Head comes before the choice between variants, and More after Fields and Lanes.
	Head, Fields, More []*Field
	// Lanes has one entry for each case or parallel branch.
	Lanes []LaneForm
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

// LaneForm is a case with its condition, or a parallel branch, which has none.
type LaneForm struct {
	Lane      *outline.Lane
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
	f := &Form{Step: step, base: path}
	spec, head, more := stepForms[step.Kind.Key], []Spec{idField}, commonFields
	if step == d.Outline().Trigger {
		f.base, spec, head, more = nil, triggerForm, workflowFields, nil
	} else if spec.isTask {
		more = slices.Concat(more, taskFields)
	}
	written := func(key string) bool { return d.node(f.path(key)).Present() }
	f.Question, f.Variants, f.specs = spec.question, spec.variants, slices.Concat(head, more, spec.fields)
	f.Variant = max(0, slices.IndexFunc(f.Variants, func(v Variant) bool { return written(v.Keys[0]) }))
	f.Head, f.More = d.fields(f, head...), d.fields(f, more...)
	f.Fields = d.fields(f, slices.DeleteFunc(slices.Clone(spec.fields), func(s Spec) bool {
		takes := func(v Variant) bool { return slices.Contains(v.Keys, s.Key) }
		return slices.ContainsFunc(f.Variants, takes) && !takes(f.Variants[f.Variant]) && !written(s.Key)
	})...)
	for i, lane := range step.Lanes {
		switch step.Kind.Key {
		case "parallel":
			f.Lanes = append(f.Lanes, LaneForm{Lane: lane})
		case "branch":
			condition := with(Code, "branch."+strconv.Itoa(i)+".if", "Case "+strconv.Itoa(i+1)+": if", "trigger.body.total > 100")
			if i == len(step.Lanes)-1 {
				condition.Example = "Empty means otherwise"
			}
			f.Lanes = append(f.Lanes, LaneForm{Lane: lane, Condition: d.fields(f, condition)[0]})
		}
	}
	return f
}

func (f *Form) path(key string) document.Path { return f.base.To(ParsePath(key)...) }

func (d *Draft) fields(f *Form, specs ...Spec) []*Field {
	fields := make([]*Field, len(specs))
	for i, spec := range specs {
		path := f.path(spec.Key)
		field := &Field{Spec: spec, Value: d.node(path).Written()}
		switch {
		case spec.Control == Data || spec.Control == List:
			field.Value = d.text(path).YAMLAt(path)
		case spec.Control == Choice && field.Value != "" && !slices.Contains(spec.Options, field.Value):
			field.Options = append(slices.Clone(spec.Options), field.Value)
		case spec.Control != Choice && strings.ContainsAny(field.Value, "\r\n"):
			field.Control = Prose
		}
		fields[i] = field
	}
	return fields
}

// All lists the form's fields.
func (f *Form) All() []*Field {
	all := slices.Concat(f.Head, f.Fields, f.More)
	for _, lane := range f.Lanes {
		if lane.Condition != nil {
			all = append(all, lane.Condition)
		}
	}
	return all
}

// Place puts each of the step's problems at its field.
func (f *Form) Place(problems []Problem) {
	fields := f.All()
	for _, p := range problems {
		if !slices.Equal(p.Step, f.Step.Path) {
			continue
		}
		at := &f.Problems
		for _, field := range fields {
			path := f.path(field.Key)
			list, key := path[:len(path)-1], path[len(path)-1]
			// Of two fields that hold the value, the later is the more exact. A missing key is reported at its mapping.
			if p.at.Within(path) || slices.Equal(p.at, list) && (strings.HasSuffix(p.Message, ` needs "`+key+`"`) || strings.Contains(p.Message, " needs an "+key+";")) {
				at = &field.Problems
			}
		}
		if index := slices.IndexFunc(f.Lanes, func(l LaneForm) bool { return slices.Equal(p.at, l.Lane.Path) }); index >= 0 {
			at, p.Message = &f.Lanes[index].Problems, "it has no steps; add one on the canvas"
		}
		*at = append(*at, p)
	}
}
