package command

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"bide/internal/base/document"
	"bide/internal/base/suggest"
	"bide/internal/base/times"
)

// choiceFlag is a flag that takes one of Bide's own words, in any spelling that the API takes.
type choiceFlag[T ~string] struct {
	chosen  *T
	options []T
}

func (f choiceFlag[T]) String() string { return string(*f.chosen) }
func (f choiceFlag[T]) Type() string   { return "choice" }

func (f choiceFlag[T]) Set(text string) (err error) {
	*f.chosen, err = choose(text, f.options)
	return err
}

// choicesFlag takes several such words: with commas, given more than once, or both.
type choicesFlag[T ~string] struct {
	chosen  *[]T
	options []T
}

// Choices returns the value of a flag that takes several of the options.
func Choices[T ~string](chosen *[]T, options []T) pflag.Value { return choicesFlag[T]{chosen, options} }

func (f choicesFlag[T]) String() string { return strings.Join(spelled(*f.chosen), ",") }
func (f choicesFlag[T]) Type() string   { return "choices" }

func (f choicesFlag[T]) Set(text string) error {
	for word := range strings.SplitSeq(text, ",") {
		chosen, err := choose(word, f.options)
		if err != nil {
			return err
		}
		*f.chosen = append(*f.chosen, chosen)
	}
	return nil
}

// choose fails with the options, which end the sentence of ExplainFlagError.
func choose[T ~string](text string, options []T) (T, error) {
	if chosen := T(suggest.Keyword(text)); slices.Contains(options, chosen) {
		return chosen, nil
	}
	return "", errors.New(document.Join(spelled(options), "or"))
}

func spelled[T ~string](options []T) []string {
	texts := make([]string, len(options))
	for i, option := range options {
		texts[i] = string(option)
	}
	return texts
}

// AddChoiceFlag adds a flag whose help and completion list its options.
func AddChoiceFlag[T ~string](cmd *cobra.Command, name, usage string, chosen *T, options ...T) *cobra.Command {
	cmd.Flags().Var(choiceFlag[T]{chosen, options}, name, usage+": "+document.Join(spelled(options), "or"))
	// This fails only for a flag that is not there.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(spelled(options), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

// wanted says what pflag's own types take, since its errors are those of strconv.
var wanted = map[string]string{
	"int": "a whole number", "uint": "a whole number, 0 or more", "float64": "a number, such as 5 or 0.5", "bool": "true or false",
}

// ExplainFlagError gives pflag's errors their fix.
func ExplainFlagError(cmd *cobra.Command, err error) error {
	if invalid, is := errors.AsType[*pflag.InvalidValueError](err); is {
		flag := invalid.GetFlag()
		return fmt.Errorf("--%s is %.80q, but it must be %s", flag.Name, invalid.GetValue(), cmp.Or(wanted[flag.Value.Type()], invalid.Unwrap().Error()))
	}
	if unknown, is := errors.AsType[*pflag.NotExistError](err); is {
		var known []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { known = append(known, flag.Name) })
		if nearest, found := suggest.Nearest(unknown.GetSpecifiedName(), known); found {
			return fmt.Errorf("%w; did you mean --%s?", err, nearest)
		}
	}
	return err
}

// TimeFlag reads the text of the named flag as a time in the zone. An empty text gives the fallback.
func TimeFlag(name, text string, zone *time.Location, fallback time.Time) (time.Time, error) {
	if text == "" {
		return fallback, nil
	}
	t, err := times.ParseTime(text, zone)
	if err != nil {
		return t, Usagef("%s: %w", name, err)
	}
	return t, nil
}
