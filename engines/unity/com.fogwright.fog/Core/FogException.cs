using System;

namespace Fogwright
{
    /// <summary>A damaged export, or a question that cannot be answered rightly.</summary>
    public sealed class FogException : Exception
    {
        public FogException(string message) : base(message) { }

        internal static void Unless(bool holds, string message)
        {
            if (!holds) throw new FogException(message);
        }
    }
}
