# Adds this folder to the user's PATH, or removes it, so that terminals find `baleen`.
param([Parameter(Mandatory)][ValidateSet('add', 'remove')][string]$Action)
$ErrorActionPreference = 'Stop'

$key = [Microsoft.Win32.Registry]::CurrentUser.CreateSubKey('Environment')
# Read and written unexpanded, so that entries such as %USERPROFILE%\bin stay as they are.
$path = $key.GetValue('Path', '', 'DoNotExpandEnvironmentNames')
$entries = @($path -split ';' | Where-Object { $_ -and $_ -ne $PSScriptRoot })
if ($Action -eq 'add') { $entries += $PSScriptRoot }
$key.SetValue('Path', ($entries -join ';'), 'ExpandString')

# Any change through this call, even removing a variable that does not exist, tells Explorer to read them anew.
[Environment]::SetEnvironmentVariable('BALEEN_PATH_CHANGED', $null, 'User')
