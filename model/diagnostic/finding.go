// Package diagnostic is what every check returns: the kubelet rules, a plan's checks and the audit.
package diagnostic

// Severity is how much a finding matters.
type Severity int

// The severities, worst first.
const (
	Refused Severity = iota
	Warning
	Unchecked
	Note
)

var severityNames = [...]string{Refused: "refused", Warning: "warning", Unchecked: "unchecked", Note: "note"}

func (s Severity) String() string { return severityNames[s] }

// Finding is one fault, one thing that could not be judged, or something else worth knowing.
type Finding struct {
	Severity Severity
	// Rule names the check that found it, where checks have names.
	Rule string
	// Key is the setting at fault, if one is.
	Key string
	// Message names the cause, the consequence and, where there is one, a value that would work.
	Message string
	// Fix holds values that would mend the fault, "" meaning unset. It may be nil.
	Fix map[string]string
	// Covers lists the keys that a summary stands for. Key is then empty.
	Covers []string
}

// Same reports whether two findings say the same.
func (f Finding) Same(other Finding) bool {
	return f.Severity == other.Severity && f.Key == other.Key && f.Message == other.Message
}
