package draft

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"bide/internal/base/document"
	"bide/internal/core/workflow"
	"bide/internal/core/workflow/syntax"
	"bide/internal/entry/console/canvas/outline"
)

var (
	errNoStep   = errors.New("that step is no longer there; choose it again")
	errNoPlace  = errors.New("a step cannot go there; choose another place")
	errNoBranch = errors.New("that case or branch is no longer there; choose it again")
)

// After returns the place for a new step while a path is selected: right after it, or with none at the end.
func (d *Draft) After(selected document.Path) document.Path {
	o := d.Outline()
	switch step := o.At(selected); step {
	case nil:
		return o.Main.Place(len(o.Main.Steps))
	case o.Trigger:
		return o.Main.Place(0)
	}
	list, index := split(selected)
	return list.To(strconv.Itoa(index + 1))
}

// Add puts a new step at a place, or without auto_connect among the loose ones, and returns its path.
func (d *Draft) Add(kind string, place document.Path) (document.Path, error) {
	declared := workflow.StepKindNamed(kind)
	if declared == nil {
		return nil, errors.New("there is no such kind of step")
	}
	if !d.AutoConnect() {
		place = d.Aside()
	}
	if !d.Outline().HasPlace(place) {
		return nil, errNoPlace
	}
	return place, d.insert(place, "id: "+d.freeID(kind)+"\n"+starter(declared.Key))
}

// starter writes a kind's key with the value that a new step begins with.
func starter(key syntax.Key) string {
	switch yaml := key.StarterYAML(); yaml {
	case "":
		return key.Name + ":"
	case "{}":
		return key.Name + ": {}"
	default:
		return key.Name + ":\n  " + strings.ReplaceAll(yaml, "\n", "\n  ")
	}
}

// Aside returns the place after the last loose step.
func (d *Draft) Aside() document.Path { return d.Outline().Loose.Place(len(d.Outline().Loose.Steps)) }

func (d *Draft) insert(place document.Path, text string) error {
	v, err := document.YAMLValue(text, workflow.MaxDocumentSize)
	if err != nil {
		return err
	}
	list, index := split(place)
	return d.changing(list).Paste(list, index, document.NewItem(v))
}

func (d *Draft) freeID(kind string) string {
	taken := map[string]bool{}
	for step := range d.Outline().Steps() {
		taken[step.ID] = true
	}
	id := kind
	for number := 2; taken[id]; number++ {
		id = kind + "_" + strconv.Itoa(number)
	}
	return id
}

func (d *Draft) step(path document.Path) (*outline.Step, error) {
	if step := d.Outline().At(path); step != nil && step != d.Outline().Trigger {
		return step, nil
	}
	return nil, errNoStep
}

// Remove removes a step, with all that is inside it.
func (d *Draft) Remove(path document.Path) error {
	if _, err := d.step(path); err != nil {
		return err
	}
	if IsLoose(path) {
		_, err := d.changing(path).Cut(path)
		return err
	}
	return d.changing(path).Delete(path)
}

// Move moves a step to a place, with its comments and all that is inside it, and returns its new path.
func (d *Draft) Move(path, place document.Path) (document.Path, error) {
	if _, err := d.step(path); err != nil {
		return nil, err
	}
	if !d.Outline().HasPlace(place) || len(place) > len(path) && place.Within(path) {
		return nil, errNoPlace
	}
	return d.move(path, place)
}

func (d *Draft) move(path, place document.Path) (document.Path, error) {
	// What follows the step in its list moves up once it is out.
	if list, index := split(path); len(place) > len(list) && place.Within(list) {
		if _, later := split(place[:len(path)]); later > index {
			place = list.To(strconv.Itoa(later - 1)).To(place[len(path):]...)
		}
	}
	if slices.Equal(path, place) {
		return path, nil
	}
	item, err := d.changing(path).Cut(path)
	if err != nil {
		return nil, err
	}
	list, index := split(place)
	return place, d.changing(list).Paste(list, index, item)
}

// Shift moves a step one place up (-1) or down (1), which may be into or out of a container.
func (d *Draft) Shift(path document.Path, direction int) (document.Path, error) {
	step, err := d.step(path)
	if err != nil {
		return nil, err
	}
	if place, found := d.Outline().Beside(step, direction); found {
		return d.move(path, place)
	}
	return path, nil
}

// AddBranch adds a case to a branch, before the one without a condition, or a branch to a parallel step.
func (d *Draft) AddBranch(path document.Path) error {
	step, err := d.step(path)
	if err != nil || step.Kind.BranchList == nil {
		return errNoStep
	}
	index := len(step.Branches)
	text := "steps: []"
	if step.Kind.Key == "branch" {
		text = "if:\n" + text
		if index > 0 && step.Branches[index-1].Otherwise {
			index--
		}
	}
	return d.insert(path.To(step.Kind.BranchList...).To(strconv.Itoa(index)), text)
}

// branchList returns the path of a step's list of cases or branches, which must have one at the index.
func (d *Draft) branchList(path document.Path, index int) (document.Path, error) {
	step, err := d.step(path)
	if err != nil || step.Kind.BranchList == nil || index < 0 || index >= len(step.Branches) {
		return nil, errNoBranch
	}
	return path.To(step.Kind.BranchList...), nil
}

// RemoveBranch removes a case or a parallel branch, with its steps.
func (d *Draft) RemoveBranch(path document.Path, index int) error {
	list, err := d.branchList(path, index)
	if err != nil {
		return err
	}
	return d.changing(list).Delete(list.To(strconv.Itoa(index)))
}

// RaiseBranch puts a case or a parallel branch before the one that precedes it.
func (d *Draft) RaiseBranch(path document.Path, index int) error {
	list, err := d.branchList(path, index)
	if err == nil && index > 0 {
		_, err = d.move(list.To(strconv.Itoa(index)), list.To(strconv.Itoa(index-1)))
	}
	return err
}
