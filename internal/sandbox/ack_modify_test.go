package sandbox_test

import "testing"

func TestACKRefusesWhatItsSpecificationRulesOut(t *testing.T) {
	c := instant(t)
	_, web := c.prodHZ("web")
	for body, says := range map[string]string{
		`{"auto_scaling":{"enable":false},"scaling_group":{"desired_size":2}}`: "InvalidDesiredSizeOrCount.NotNull",
		`{"management":{"upgrade_config":{"max_unavailable":0}}}`:              "upgrade_config",
		`{"kubernetes_config":{"labels":[{"key":"aliyun-x","value":"y"}]}}`:    "labels",
		`{"scaling_group":{"instance_patterns":[{"cores":2}]}}`:                "exactly one",
		`{"scaling_group":{"instance_charge_type":"PrePaid"}}`:                 "period",
	} {
		c.ack("PUT", web, body).refused(400, says)
	}
}
