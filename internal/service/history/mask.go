package history

import "bide/internal/base/value"

// masked hides the credentials in a logged value: those under a key that names one, and those seen in earlier
// values of the same answer. Values are now masked before they are stored, so this is for what an earlier release stored.
func (r Run) masked(logged []byte) ([]byte, error) {
	if logged == nil {
		return nil, nil
	}
	data, err := value.Load(logged)
	if err != nil {
		return nil, err
	}
	if masked, changed := r.Masker.Value(data); changed {
		return value.Encode(masked)
	}
	return logged, nil
}
