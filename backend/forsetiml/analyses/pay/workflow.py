"""A pay analysis as a workflow of one task."""

from typing import Any

from forsetiml.analyses.pay.payroll import Payroll
from forsetiml.analyses.pay.presenter import pay_report, pay_title
from forsetiml.analyses.pay.result import PayRecord
from forsetiml.analyses.pay.run import PayAnalysis
from forsetiml.analyses.pay.spec import PaySpec
from forsetiml.analyses.workflow import Inputs, OneTask, Output, State, TaskKind
from forsetiml.present.report import Origin, Report
from forsetiml.tables.table import Table


def _pay(spec: PaySpec, inputs: Inputs) -> Output[PayRecord]:
    return Output(PayAnalysis(Payroll(inputs.table, spec)).run())


class PayWorkflow(OneTask[PaySpec, PayRecord]):
    def plan(self, table: Table, spec: PaySpec) -> State[PaySpec, Any]:
        return State(pay_title(Payroll(table, spec).spec), spec, None)

    def report(self, result: PayRecord, origin: Origin) -> Report:
        return pay_report(result, origin)


PAY = PayWorkflow(TaskKind("pay", PaySpec, PayRecord, _pay), "Pay gaps")
