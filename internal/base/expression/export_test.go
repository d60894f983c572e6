package expression

// RunOnShortBudget is Value with a tenth of the work left, so that tests meet the
// limit quickly.
func (e *Expression) RunOnShortBudget(s Scope) error {
	ev := &evaluation{scope: s, work: maxWork - maxWork/10}
	v, err := e.run(ev)
	if err == nil {
		_, _, err = ev.toJSON(v)
	}
	return err
}
