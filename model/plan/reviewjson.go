package plan

import (
	"encoding/json"

	"pooldeck/model"
	"pooldeck/model/diagnostic"
	"pooldeck/model/settings"
	"pooldeck/model/workload"
)

// reviewFormatVersion changes only when a field changes its meaning or goes.
const reviewFormatVersion = 1

// reviewRecord is one pool's review as scripts read it. docs/scripting.md describes it. Its lists are never null.
type reviewRecord struct {
	FormatVersion int             `json:"formatVersion"`
	Kind          model.WriteKind `json:"kind"`
	Target        string          `json:"target"`
	Effect        string          `json:"effect"`
	Diff          []settings.Diff `json:"diff"`
	Dangers       []Danger        `json:"dangers"`
	Findings      []findingRecord `json:"findings"`
	Pods          podsRecord      `json:"pods"`
	Nodes         []string        `json:"nodes,omitempty"`
	Canary        bool            `json:"canary,omitempty"`
	Skipped       bool            `json:"skipped,omitempty"`
}

type findingRecord struct {
	Severity string `json:"severity"`
	Key      string `json:"key"`
	Message  string `json:"message"`
}

type podsRecord struct {
	Checked   bool             `json:"checked"`
	Unchecked []string         `json:"unchecked"`
	Workloads []workloadRecord `json:"workloads"`
	Budgets   []budgetRecord   `json:"budgets"`
}

type workloadRecord struct {
	Namespace string           `json:"namespace"`
	Kind      string           `json:"kind"`
	Name      string           `json:"name"`
	Pods      int              `json:"pods"`
	Outcome   workload.Outcome `json:"outcome"`
	LosesData bool             `json:"losesData"`
	Reason    string           `json:"reason"`
}

type budgetRecord struct {
	Namespace string                 `json:"namespace"`
	Name      string                 `json:"name"`
	Outcome   workload.BudgetOutcome `json:"outcome"`
}

func recordOfPods(pods Pods) podsRecord {
	record := podsRecord{pods.Checked, append([]string{}, pods.Unchecked...), []workloadRecord{}, []budgetRecord{}}
	if !pods.Checked && len(pods.Unchecked) == 0 {
		record.Unchecked = append(record.Unchecked, "the pods were not read, since nothing would be sent")
	}
	for _, v := range pods.Workloads {
		record.Workloads = append(record.Workloads,
			workloadRecord{v.Namespace, v.Kind, v.Name, v.Pods, v.Outcome, v.LosesData, v.Reason})
	}
	for _, v := range pods.Budgets {
		record.Budgets = append(record.Budgets, budgetRecord{v.Namespace, v.Name, v.Outcome})
	}
	return record
}

// MarshalJSON writes one record, or for a batch an array with one for each pool, the skipped ones last.
func (r *Review) MarshalJSON() ([]byte, error) {
	records := []reviewRecord{}
	for _, pool := range r.Pools {
		record := recordOf(pool.plan)
		record.Canary = pool.IsCanary
		records = append(records, record)
	}
	if !r.IsBatch {
		return json.Marshal(records[0])
	}
	for _, skip := range r.Skipped {
		records = append(records, recordOfSkip(skip))
	}
	return json.Marshal(records)
}

func recordOf(planned *Plan) reviewRecord {
	record := reviewRecord{
		FormatVersion: reviewFormatVersion,
		Kind:          planned.Kind,
		Target:        planned.Pool.String(),
		Effect:        planned.Effect().String(),
		Diff:          append([]settings.Diff{}, planned.Diff...),
		Dangers:       append([]Danger{}, planned.Dangers...),
		Findings:      []findingRecord{},
		Pods:          recordOfPods(planned.Pods),
		Nodes:         planned.NodeNames,
	}
	size := planned.Pool.Settings.Get(settings.KeySize)
	deletes := planned.Kind == model.DeleteKind && len(planned.Steps) > 0
	if deletes && size.Set {
		record.Diff = []settings.Diff{{Key: settings.KeySize, Old: size}}
	}
	for _, finding := range planned.Findings {
		record.Findings = append(record.Findings, findingRecord{finding.Severity.String(), finding.Key, finding.Message})
	}
	return record
}

// recordOfSkip has no effect and no diff, since nothing is done to the pool.
func recordOfSkip(skip Skip) reviewRecord {
	left := &Plan{Kind: model.EditKind, Pool: &model.Pool{Address: skip.Pool}}
	if skip.Plan != nil {
		left.Findings = append(left.Findings, skip.Plan.Findings...)
		left.Pods = skip.Plan.Pods
	}
	switch {
	case skip.Kind == SkipSettled || skip.Kind == SkipReplaced:
		left.Add(diagnostic.Note, "", "%s", skip.Reason)
	case !left.Refused():
		left.Refuse("", "%s", skip.Reason)
	}
	record := recordOf(left)
	record.Skipped = true
	return record
}
