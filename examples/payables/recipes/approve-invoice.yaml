description: Approve a submitted invoice. Who may do so is up to the roles.
input:
  invoiceId: { ref: Invoice, as: invoice }
steps:
  - require: input.invoice.status == 'submitted'
    else: Only a submitted invoice can be approved
  - do: Invoice.update
    with: { id: =input.invoiceId, status: approved, approvedBy: =principal.name }
