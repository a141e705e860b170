package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strings"

	"pooldeck/model/plan"
	"pooldeck/model/safetext"
)

func (in *invocation) agrees(ctx context.Context, question string) bool {
	answer := strings.ToLower(in.ask(ctx, question+" [y/N] "))
	return answer == "y" || answer == "yes"
}

// ask returns "" when there is nobody to ask. What was typed before the question is thrown away.
func (in *invocation) ask(ctx context.Context, question string) string {
	input := terminal(in.streams.In)
	if input == nil || discardInput(input) != nil {
		return ""
	}
	in.err.Raw(safetext.Clean(question))
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(input).ReadString('\n') // an unfinished line is still the answer
		answer <- strings.TrimSpace(line)
	}()
	select {
	case line := <-answer:
		return line
	case <-ctx.Done():
		in.err.Raw("\n")
		return ""
	}
}

// consent asks for a yes, or for the text that the Review wants typed.
func (in *invocation) consent(ctx context.Context, review *plan.Review, yes bool) (plan.Consent, error) {
	cancelled := errors.New("cancelled; nothing was changed")
	switch {
	case yes:
		return review.ConfirmWithoutTyping()
	case terminal(in.streams.In) == nil:
		return plan.Consent{}, errors.New("nothing was changed: there is no terminal to confirm on; add --yes")
	case review.Confirmation == "" && in.agrees(ctx, "Apply?"):
		return review.Confirm("")
	case review.Confirmation == "":
		return plan.Consent{}, cancelled
	}
	typed := in.ask(ctx, review.Prompt+": ")
	if typed == "" {
		return plan.Consent{}, cancelled
	}
	consent, err := review.Confirm(typed)
	if err != nil {
		return consent, fmt.Errorf("%w; %w", cancelled, err)
	}
	return consent, nil
}
