package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"pooldeck/internal/app"
	"pooldeck/internal/output"
	"pooldeck/model/audit"
	"pooldeck/model/describe"
	"pooldeck/model/safetext"
	"pooldeck/model/words"
)

type auditRecord struct {
	Rule     string `json:"rule"`
	Severity string `json:"severity"`
	Pool     string `json:"pool"`
	Reason   string `json:"reason"`
	Fix      string `json:"fix,omitempty"`
}

func (in *invocation) auditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "audit [QUERY]",
		Short:             "Find pools that are unsafe, unhealthy or unlike their siblings",
		ValidArgsFunction: in.completeQuery,
	}
	format := outputFlag(cmd, output.Table, output.Wide, output.JSON, output.YAML, output.CSV)
	failOn := cmd.Flags().String("fail-on", "notice",
		"exit 4 only for a finding of this `SEVERITY` or worse: "+words.Either(audit.SeverityWords))
	_ = cmd.RegisterFlagCompletionFunc("fail-on", cobra.FixedCompletions(audit.SeverityWords, cobra.ShellCompDirectiveNoFileComp))
	cmd.RunE = func(cmd *cobra.Command, terms []string) error {
		mildest, err := audit.ParseSeverity(*failOn)
		if err != nil {
			return fmt.Errorf("--fail-on: %w", err)
		}
		a, err := in.open(cmd.Context())
		if err != nil {
			return err
		}
		match, err := a.Catalog.Parse(strings.Join(terms, " "))
		if err != nil {
			return err
		}
		_, err = in.fleetWithRollouts(cmd.Context(), a, match, app.LongestSilence)
		if err != nil {
			return err
		}
		fleet := in.withUsage(cmd.Context(), a, match)
		report := audit.Run(fleet, match, a.Config.Silences)
		in.printAudit(report, format.Format)
		incomplete := in.reportLeftOut(fleet, match)
		if report.RolloutsUnread > 0 {
			incomplete = errIncomplete
		}
		return verdict(incomplete, report.Reaches(mildest))
	}
	return cmd
}

func newAuditRecord(item audit.Item) auditRecord {
	record := auditRecord{
		Rule: item.Rule, Severity: audit.SeverityWord(item.Severity), Pool: item.Pool.String(), Reason: item.Message,
	}
	if item.Resumable() {
		record.Fix = describe.ResumeCommand(item.Pool)
	} else if edits := item.Edits(); len(edits) > 0 {
		args := []string{"pooldeck", "set", record.Pool}
		for _, edit := range edits {
			args = append(args, edit.Args()...)
		}
		record.Fix = safetext.ShellCommand(args...)
	}
	return record
}

func (in *invocation) printAudit(report audit.Report, format output.Format) {
	records := []auditRecord{}
	rows := [][]string{{"SEVERITY", "RULE", "POOL", "REASON", "FIX"}}
	for _, item := range report.Items {
		record := newAuditRecord(item)
		records = append(records, record)
		rows = append(rows, []string{record.Severity, record.Rule, record.Pool, record.Reason, record.Fix})
	}
	summary := in.err
	switch format {
	case output.JSON, output.YAML:
		in.out.Value(format, records)
	case output.CSV:
		in.out.CSV(rows)
	default:
		for i := range rows {
			if format == output.Table {
				rows[i] = rows[i][:len(rows[i])-1]
			}
		}
		summary = in.out
		if len(records) > 0 {
			in.out.Table(rows)
		}
	}
	summary.Linef("%s", report.Summary())
}
