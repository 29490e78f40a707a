"""The corpus step: the `Sequencer`, its steps and the orderings."""

BUILT_IN = {
    "default": "default:order",
    "succession": "papers:succession",
    "sbm-leaving": "papers:sbm_leaving",
    "sbm-entering": "papers:sbm_entering",
    "sbm-net": "papers:sbm_net",
    "cbbm-leaving": "papers:cbbm_leaving",
    "cbbm-entering": "papers:cbbm_entering",
    "cbbm-net": "papers:cbbm_net",
    "vm-leaving": "papers:vm_leaving",
    "vm-entering": "papers:vm_entering",
    "vm-net": "papers:vm_net",
    "pairwise": "papers:by_preference",
}
