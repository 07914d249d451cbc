-- Works on app.yaml as a user would, and prints what it saw as JSON.
local seen = {}

local function rules()
  return table.concat(vim.tbl_map(function(found) return found.code end, vim.diagnostic.get(0)), ",")
end

local function await_rules(expected)
  local arrived = vim.wait(60000, function() return rules() == expected end, 20)
  assert(arrived, ("expected the findings `%s`, but there are `%s`"):format(expected, rules()))
end

local function act(kind)
  vim.lsp.buf.code_action({ context = { only = { kind } }, apply = true })
end

vim.cmd("filetype on")
vim.cmd.edit("widget.yaml")
await_rules("crd-version-not-served")

vim.cmd.edit("app.yaml")
await_rules("api-removed,api-removed")
local first = vim.diagnostic.get(0)[1]
seen.place = { first.lnum, first.col, first.end_col }

local client = vim.lsp.get_clients({ name = "kubefit" })[1]
vim.api.nvim_win_set_cursor(0, { 2, 8 })
local position = vim.lsp.util.make_position_params(0, client.offset_encoding)
seen.hover = client:request_sync("textDocument/hover", position, 60000, 0).result.contents.value

vim.api.nvim_win_set_cursor(0, { 1, 14 })
act("quickfix")
await_rules("api-removed")
act("source.fixAll")
await_rules("")
seen.fixed = vim.api.nvim_buf_get_lines(0, 0, -1, true)

vim.cmd("normal! Go")
vim.api.nvim_buf_set_lines(0, -2, -1, true, { "oops: [" })
await_rules("syntax-invalid")
vim.api.nvim_buf_set_lines(0, -2, -1, true, {})
await_rules("")

vim.fn.writefile({ "kubernetes: 1.20" }, ".kubefit.yaml")
await_rules("api-too-new,api-too-new")

io.stdout:write(vim.json.encode(seen))
