package engine

// capacity is the run's use of its worker's Room.
type capacity struct {
	failed *firstError

	// room is nil if the run may use any amount.
	room Room
	// crowded says that the room has refused an attempt, so that no other is offered to it.
	crowded bool
}

// take waits for room for an evaluation.
func (c *capacity) take(bytes int) error {
	if c.room == nil {
		return nil
	}
	return c.failed.note(c.room.Take(bytes))
}

// hold waits for room for what the JSON decodes to.
func (c *capacity) hold(encoded []byte) error {
	if c.room == nil {
		return nil
	}
	return c.failed.note(c.room.Hold(encoded))
}

// admit says whether there is room for the attempt now.
func (c *capacity) admit(attempt *Attempt) bool {
	if c.room == nil {
		return true
	}
	if !c.crowded {
		c.crowded = !c.room.Admit(attempt)
	}
	return !c.crowded
}
